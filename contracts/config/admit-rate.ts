import { z } from "zod";
import { quantity } from "./values.ts";

/** Bounds on a room's rate. A fixed rate has all four equal. */
export interface AdmitRate {
  min: number;
  start: number;
  max: number;
  fallback: number;
  /** Unless it is set, `fallback` holds only until the admitter sends a rate that it has learned. */
  isFallbackSet: boolean;
  /** How many visitors may enter a quiet site at once, although `start` is lower. */
  burst: number;
}

const MAX_RATE = 100_000;
/** `min` and `start` suit a site that takes one visitor a second. The admitter soon raises the rate. */
const DEFAULT = { min: 0.2, start: 1, burst: 10, fallback: 10 };
const rate = quantity.pipe(z.number().positive().max(MAX_RATE)).optional();

const written = z.strictObject({
  fixed: rate.describe("One rate at all times, in place of the other four keys."),
  min: rate.describe("The admitter never goes below this. Default 0.2."),
  start: rate.describe(
    "The rate before anything is known about the backend. Default 1, after a first 10 visitors.",
  ),
  max: rate.describe("The admitter never goes above this. Default 100000."),
  fallback: rate.describe(
    "The rate while the admitter is down. Default: a rate that it has found to be safe.",
  ),
});

function withDefaults(given: z.output<typeof written>): AdmitRate {
  const { fixed } = given;
  if (fixed !== undefined)
    return { min: fixed, start: fixed, max: fixed, fallback: fixed, isFallbackSet: true, burst: 0 };
  const max = given.max ?? MAX_RATE;
  const min = given.min ?? Math.min(DEFAULT.min, max, given.start ?? max, given.fallback ?? max);
  const inBounds = (value: number): number => Math.min(Math.max(value, min), max);
  const start = given.start ?? inBounds(DEFAULT.start);
  const burst = given.start === undefined ? inBounds(DEFAULT.burst) : 0;
  const fallback = given.fallback ?? given.start ?? inBounds(DEFAULT.fallback);
  return { min, start, max, fallback, isFallbackSet: given.fallback !== undefined, burst };
}

export const admitRateSchema = written
  .refine((given) => given.fixed === undefined || Object.keys(given).length === 1, {
    error: 'use either "fixed", or min, start, max and fallback',
    path: ["fixed"],
  })
  .transform(withDefaults)
  .superRefine(({ min, max, start, fallback }, context) => {
    if (min > max) {
      context.addIssue({ code: "custom", path: ["min"], message: `lower it to max (${max})` });
      return;
    }
    for (const [key, value] of Object.entries({ start, fallback })) {
      if (value >= min && value <= max) continue;
      const message = `expected a rate from min (${min}) to max (${max})`;
      context.addIssue({ code: "custom", path: [key], message });
    }
  });
