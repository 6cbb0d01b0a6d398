import { z } from "zod";
import { quantity } from "./values.ts";

/** Bounds on a room's rate. A fixed rate has all four equal. */
export interface AdmitRate {
  min: number;
  start: number;
  max: number;
  fallback: number;
}

const MAX_RATE = 100_000;
const rate = quantity.pipe(z.number().positive().max(MAX_RATE)).optional();

const written = z.strictObject({
  fixed: rate.describe("One rate at all times, in place of the other four keys."),
  min: rate.describe("The admitter never goes below this. Default 1."),
  start: rate.describe("The rate before anything is known about the backend. Default 10."),
  max: rate.describe("The admitter never goes above this. Default 100000."),
  fallback: rate.describe("The rate while the admitter is down. Default: start."),
});

function withDefaults(given: z.output<typeof written>): AdmitRate {
  const { fixed } = given;
  if (fixed !== undefined) return { min: fixed, start: fixed, max: fixed, fallback: fixed };
  const max = given.max ?? MAX_RATE;
  const min = given.min ?? Math.min(1, max, given.start ?? 1, given.fallback ?? 1);
  const start = given.start ?? Math.min(Math.max(10, min), max);
  return { min, start, max, fallback: given.fallback ?? start };
}

export const admitRateSchema = written
  .refine((given) => given.fixed === undefined || Object.keys(given).length === 1, {
    error: 'use either "fixed", or min, start, max and fallback',
    path: ["fixed"],
  })
  .transform(withDefaults)
  .superRefine(({ min, max, ...others }, context) => {
    if (min > max) {
      context.addIssue({ code: "custom", path: ["min"], message: `lower it to max (${max})` });
      return;
    }
    for (const [key, value] of Object.entries(others)) {
      if (value >= min && value <= max) continue;
      const message = `expected a rate from min (${min}) to max (${max})`;
      context.addIssue({ code: "custom", path: [key], message });
    }
  });
