import { z } from "zod";
import { duration, percent, quantity } from "./values.ts";

const money = quantity.pipe(z.int().nonnegative());

export const campaignSchema = z.strictObject({
  currency: z.string().regex(/^[A-Z]{3}$/),
  budget: money,
  cashback: percent.optional(),
  lottery: z.strictObject({ oneIn: z.int().positive(), max: money }).optional(),
  maxPerPayment: money.optional(),
  maxPerUser: money.optional(),
  creditAfter: duration.prefault("0s"),
});
