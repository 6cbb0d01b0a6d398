import { expect, it } from "vitest";
import { RATE, simulateSurge } from "../testing/surge.ts";

const SECONDS = 415;

it("holds 10 million waiting, who joined at 25,000 a second", { timeout: 900_000 }, async () => {
  const { samples, ...result } = await simulateSurge({
    seed: 2,
    seconds: SECONDS,
    visitSeconds: 60,
  });
  // By then passes and turns expire as fast as they are made.
  const [settled, last] = [samples[120], samples.at(-1)];
  console.log(JSON.stringify({ ...result, settled, last }));

  const { report, peaks, wrong, burst } = result;
  expect(report.waiting).toBeGreaterThan(10_000_000);
  expect(Math.max(...Object.values(peaks))).toBeLessThan(500);
  expect(wrong).toEqual({ overtaken: 0, duplicates: 0, admittedUncalled: 0, walkedPast: 0 });
  expect(burst).toBeLessThanOrEqual(RATE);
  expect(report.totals.admitted).toBeGreaterThan(0.9 * RATE * SECONDS);
  expect(last.bytes).toBeLessThan(1.1 * settled.bytes);
});
