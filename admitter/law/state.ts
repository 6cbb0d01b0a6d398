import { z } from "zod";
import { brakeStateSchema } from "./brake.ts";
import { ceilingStateSchema } from "./ceiling.ts";
import { forecastStateSchema } from "./forecast.ts";
import { overloadStateSchema } from "./overload.ts";
import { routeStateSchema } from "./routes.ts";
import { signalStateSchema } from "./signal-ceiling.ts";
import { slowSpellSchema } from "./slow-spell.ts";
import { targetStateSchema } from "./targets.ts";

/** Everything that the law has learned, as plain JSON. The defaults are a cold start. */
export const lawStateSchema = z.object({
  /** The last rate decided from a report. Null before the first. */
  rate: z.number().nullable().default(null),
  /** A rate that the backend has shown it can take. Null before the first report. */
  provenRate: z.number().nullable().default(null),
  /** Forwarded units a second, newest first. */
  loads: z.array(z.number()).default(() => []),
  /** The highest mean load that the backend has lately served. */
  peakUnits: z.number().default(0),
  silentSeconds: z.number().default(0),
  /** For `engage: threshold`: how many more seconds without a crowd will end the queueing. */
  engagedSeconds: z.number().default(0),
  routes: z.array(routeStateSchema).default(() => []),
  targets: z.array(targetStateSchema).default(() => []),
  signals: z.array(signalStateSchema).default(() => []),
  overload: overloadStateSchema.prefault({}),
  brake: brakeStateSchema.prefault({}),
  slowSpell: slowSpellSchema.nullable().default(null),
  ceiling: ceilingStateSchema.prefault({}),
  forecast: forecastStateSchema.prefault({}),
});

export type LawState = z.output<typeof lawStateSchema>;

export function initialState(): LawState {
  return lawStateSchema.parse({});
}
