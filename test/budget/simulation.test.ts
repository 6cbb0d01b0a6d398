import { expect, it } from "vitest";
import { startScriptRunner } from "./simulation/script-runner.ts";
import { runHistory } from "./simulation/history.ts";
import { failuresOf, runHistories, seedsFrom } from "./simulation/run.ts";

it("keeps every promise in 60 histories of faults", { timeout: 600_000 }, async () => {
  await using runner = await startScriptRunner();
  const results = await runHistories(runner, seedsFrom(1, 60));
  expect(failuresOf(results)).toEqual([]);
  expect(results.some((result) => result.lost > 0)).toBe(true);
});

it("replays a seed step for step", async () => {
  await using runner = await startScriptRunner();
  const traces = [[], []];
  await Promise.all(traces.map((steps) => runHistory(runner, 1, (step) => steps.push(step))));
  expect(traces[0].length).toBeGreaterThan(50);
  expect(traces[1]).toEqual(traces[0]);
});
