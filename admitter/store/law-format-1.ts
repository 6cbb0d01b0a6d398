// Converts the control law's state from format 1. That law had one P99 for all routes, so the
// normal times of the routes are learned from the first reports.
import { z } from "zod";
import { P99_BATCHES, SETTLE_SECONDS } from "../law/constants.ts";
import { type LawState, lawStateSchema } from "../law/state.ts";

const nullableNumber = z.number().nullable().default(null);

const format1 = z.object({
  rate: nullableNumber,
  loads: z.array(z.number()).default([]),
  silentSeconds: z.number().default(0),
  engagedSeconds: z.number().default(0),
  latency: z
    .object({ idleP99Ms: nullableNumber, isIdleProven: z.boolean().default(false) })
    .prefault({}),
  brake: z.object({ unitsPerSecond: nullableNumber }).prefault({}),
  knee: z.object({ units: nullableNumber }).prefault({}),
  signals: z
    .array(
      z.object({
        name: z.string(),
        query: z.string(),
        smooth: z.number(),
        quiet: z.object({ value: z.number() }),
      }),
    )
    .default([]),
  forecast: z.unknown().optional(),
});

export function lawFromFormat1(stored: unknown): LawState {
  const { latency, brake, knee, signals, ...unchanged } = format1.parse(stored);
  const [units = 0] = unchanged.loads;
  const recentP99sMs = Array.from({ length: P99_BATCHES }, () => latency.idleP99Ms);
  return lawStateSchema.parse({
    ...unchanged,
    provenRate: unchanged.rate,
    brake: { units: brake.unitsPerSecond },
    ceiling: { units: knee.units, hitUnits: knee.units ?? 0, secondsOfPressure: SETTLE_SECONDS },
    targets: latency.idleP99Ms === null ? [] : [{ route: null, recentP99sMs, ...latency }],
    signals: signals.map(({ name, query, smooth, quiet }) => ({
      name,
      query,
      units,
      value: smooth,
      lowest: quiet.value,
    })),
  });
}
