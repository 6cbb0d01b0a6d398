import { expect, it } from "vitest";
import { RATE, simulateSurge } from "../testing/surge.ts";

/** Long enough for passes and claim windows (10 s here) to expire as fast as they are made. */
const SECONDS = 40;

it("takes 25,000 joins a second with 10 million waiting", { timeout: 900_000 }, async () => {
  const fromIdle = await simulateSurge({ seed: 2, seconds: SECONDS });
  const crowded = await simulateSurge({ seed: 3, seconds: SECONDS, alreadyWaiting: 10_000_000 });
  console.log(JSON.stringify({ fromIdle, crowded }));

  for (const { report, peaks, wrong, burst } of [fromIdle, crowded]) {
    expect(Math.max(...Object.values(peaks))).toBeLessThan(500);
    expect(wrong).toEqual({ overtaken: 0, duplicates: 0, admittedUncalled: 0, walkedPast: 0 });
    expect(burst).toBeLessThanOrEqual(RATE);
    expect(report.totals.admitted).toBeGreaterThan(0.9 * RATE * SECONDS);
  }
  expect(crowded.report.waiting).toBeGreaterThan(10_000_000 + 23_000 * SECONDS);
  expect(crowded.bytes).toBeLessThan(1.1 * fromIdle.bytes);
});
