import { z } from "zod";
import { brakeStateSchema } from "./brake.ts";
import { edgeOutageSchema } from "./edge-outage.ts";
import { forecastStateSchema } from "./forecast.ts";
import { kneeStateSchema } from "./knee.ts";
import { latencyStateSchema } from "./latency.ts";
import { signalStateSchema } from "./signal-ceiling.ts";

/** Everything that the law has learned, as plain JSON. The defaults are a cold start. */
export const lawStateSchema = z.object({
  /** The last rate decided from a report. Null before the first. */
  rate: z.number().nullable().default(null),
  /** Forwarded units a second, newest first. */
  loads: z.array(z.number()).default(() => []),
  silentSeconds: z.number().default(0),
  edgeOutage: edgeOutageSchema,
  /** For `engage: threshold`: how many more seconds without a crowd will end the queueing. */
  engagedSeconds: z.number().default(0),
  latency: latencyStateSchema.prefault({}),
  brake: brakeStateSchema.prefault({}),
  knee: kneeStateSchema.prefault({}),
  signals: z.array(signalStateSchema).default(() => []),
  forecast: forecastStateSchema.prefault({}),
});

export type LawState = z.output<typeof lawStateSchema>;

export function initialState(): LawState {
  return lawStateSchema.parse({});
}
