import { expect, it } from "vitest";
import { RATE, simulateSurge } from "../testing/surge.ts";

it("keeps every object under 500 calls a second, and the line fair, as a surge begins", async () => {
  const { report, peaks, faults, wrong, burst } = await simulateSurge({
    seed: 1,
    seconds: 6,
  });
  expect(report.totals.joined).toBeGreaterThan(130_000);
  expect(Math.min(faults.overloaded, faults.cutOff)).toBeGreaterThan(0);
  expect(Math.max(...Object.values(peaks)), JSON.stringify(peaks)).toBeLessThan(500);
  expect(wrong).toEqual({ overtaken: 0, duplicates: 0, admittedUncalled: 0, walkedPast: 0 });
  expect(burst).toBeLessThanOrEqual(RATE);
});
