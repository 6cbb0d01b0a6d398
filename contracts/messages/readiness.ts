import { z } from "zod";

/** Every service's answer to `GET /readyz`. */
export const readinessSchema = z.object({
  ready: z.boolean(),
  /** Each dependency, and whether it works. One that is down does not make a replica unready. */
  checks: z.record(z.string(), z.boolean()),
  configVersion: z.string(),
  /** The config file has changed, and the change is not valid. */
  configRejected: z.boolean(),
  /** Config sections that have changed, but that the service reads only when it starts. */
  needsRestart: z.array(z.string()),
  nowMs: z.int(),
});

export type Readiness = z.output<typeof readinessSchema>;
