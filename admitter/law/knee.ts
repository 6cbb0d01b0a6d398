// Step 3a: the knee, which is the load at which latency leaves its target. It is found by touching
// it, and probed again from time to time, because capacity changes.
import { z } from "zod";
import { HOT_SECONDS_TO_ACT } from "./brake.ts";
import type { Timing } from "./inputs.ts";
import type { Latency } from "./latency.ts";
import type { Load } from "./load.ts";

export const kneeStateSchema = z.object({
  /** Null until latency has set a limit. */
  units: z.number().nullable().default(null),
  /** The load at which latency was last too high. */
  hitUnits: z.number().default(0),
  calmSeconds: z.number().default(0),
  /** A lone hit may have been a stall, so it fades faster than one that was repeated. */
  repeated: z.boolean().default(false),
});

export type KneeState = z.output<typeof kneeStateSchema>;

export function learnKnee(
  state: KneeState,
  latency: Latency,
  load: Load,
  inTrouble: boolean,
  timing: Timing,
): void {
  if (latency.hotSeconds === HOT_SECONDS_TO_ACT) {
    state.repeated = state.units !== null && load.recent < 1.25 * state.hitUnits;
    state.hitUnits = load.recent;
    state.units = 0.8 * load.recent;
  }
  if (inTrouble) {
    state.calmSeconds = 0;
    return;
  }
  if (latency.headroom === 0) {
    state.units = (1 - 0.05 / timing.settle) * Math.min(state.units ?? Infinity, load.sustained);
    state.hitUnits = load.sustained;
    state.calmSeconds = 0;
    state.repeated = true;
    return;
  }
  if (state.units === null) return;

  state.calmSeconds += 1;
  const settles = state.calmSeconds / timing.settle;
  const disproved =
    settles >= 1 && load.sustained >= 0.9 * state.hitUnits && latency.headroom > 0.7;
  const growth = (settles / 500 + (state.repeated ? 0 : 0.12)) / timing.settle;
  const grown = Math.max(load.sustained, state.units * (1 + growth));
  const forgotten = disproved || grown > 4 * state.hitUnits;
  state.units = forgotten ? null : grown;
}
