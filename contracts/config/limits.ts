import { z } from "zod";
import { quantity } from "./values.ts";

const positive = quantity.pipe(z.number().positive());

export const limitsSchema = z.strictObject({
  requestsPerSecond: positive
    .prefault(5000)
    .describe("Gated requests of any class, over all Envoys. The burst is one second's worth."),
  perPass: z
    .strictObject({ perSecond: positive.prefault(20), burst: positive.prefault(100) })
    .prefault({}),
});

/** How the filter behaves in Envoy. */
export const filterSchema = z.strictObject({
  requirePass: z.boolean().default(true).describe("false: no waiting room, shedding alone."),
});
