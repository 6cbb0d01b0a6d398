import { expect, it } from "vitest";
import { startEngine } from "./simulation/engine.ts";
import { runHistory } from "./simulation/history.ts";
import { failuresOf, runHistories, seedsFrom } from "./simulation/run.ts";

it("keeps every promise in 60 histories of faults", { timeout: 600_000 }, async () => {
  await using engine = await startEngine();
  const results = await runHistories(engine, seedsFrom(1, 60));
  expect(failuresOf(results)).toEqual([]);
  expect(results.some((result) => result.lost > 0)).toBe(true);
});

// 412: a ledger that stopped before its first turn booked rewards under another hold.
// 790: a correction and a repeated refund freed a cap twice.
// 3425: memory was rolled back in the middle of a load, which then ended without its answers.
it("keeps every promise in histories that once broke one", async () => {
  await using engine = await startEngine();
  expect(failuresOf(await runHistories(engine, [412, 790, 3425]))).toEqual([]);
});

it("replays a seed step for step", async () => {
  await using engine = await startEngine();
  const traces = [[], []];
  await Promise.all(traces.map((steps) => runHistory(engine, 1, (step) => steps.push(step))));
  expect(traces[0].length).toBeGreaterThan(50);
  expect(traces[1]).toEqual(traces[0]);
});
