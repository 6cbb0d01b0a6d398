import { expect, it } from "vitest";
import { condaValkey } from "../../tools/programs/redis.ts";
import { startScriptRunner } from "./simulation/script-runner.ts";
import { failuresOf, runHistories, seedsFrom } from "./simulation/run.ts";

const LONG_TIMEOUT = { timeout: 900_000 };

it("keeps every promise in 300 more histories, on Valkey", LONG_TIMEOUT, async () => {
  await using runner = await startScriptRunner({ program: await condaValkey() });
  expect(failuresOf(await runHistories(runner, seedsFrom(61, 300)))).toEqual([]);
});

it.for([
  ["no-fence", /^overspent|^uncovered/],
  ["no-ceiling", /^overspent|^uncovered/],
  ["no-ask-for-old-ids", /^an answer changed|stranded for no reason/],
  ["early-refund-answer", /^an acknowledged refund/],
  ["early-pause-answer", /^an acknowledged pause/],
])("catches the planted fault %s", LONG_TIMEOUT, async ([plant, harm]) => {
  await using runner = await startScriptRunner({ plant });
  let caught;
  for (let first = 1; first < 3000 && caught === undefined; first += 32) {
    const failures = failuresOf(await runHistories(runner, seedsFrom(first, 32)));
    caught = failures.find((failure) => harm.test(failure));
  }
  console.log(`${plant}: ${caught}`);
  expect(caught).toMatch(harm);
});
