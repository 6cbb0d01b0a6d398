import { z } from "zod";
import { quantity } from "./values.ts";

const MAX_RATE = 1_000_000_000;
const rate = quantity.pipe(z.number().min(0.000001).max(MAX_RATE));
const burst = quantity.pipe(z.number().min(1).max(MAX_RATE));

export const limitsSchema = z.strictObject({
  requestsPerSecond: rate
    .prefault(5000)
    .describe("Gated requests of any class, over all Envoys. The burst is one second's worth."),
  perPass: z
    .strictObject({
      perSecond: rate.prefault(20).describe("Requests a second that one pass may keep up."),
      burst: burst.prefault(100).describe("Requests that one pass may make at once."),
    })
    .prefault({})
    .describe("The limit on each pass, in each Envoy."),
});

/** How the filter behaves in Envoy. */
export const filterSchema = z.strictObject({
  requirePass: z.boolean().default(true).describe("false: no waiting room, shedding alone."),
  caFile: z
    .string()
    .min(1)
    .default("/etc/ssl/certs/ca-certificates.crt")
    .describe("The certificates that Envoy trusts for an https backend or admitter, on its disk."),
});
