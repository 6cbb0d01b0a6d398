// npm run simulate:budget -- [--histories 10000] [--from 1] [--seed N] [--plant NAME]
import { Command, Option } from "commander";
import { PLANTS, startScriptRunner } from "./script-runner.ts";
import { runHistory } from "./history.ts";
import { describeFailure, runHistories, seedsFrom } from "./run.ts";

const { histories, from, seed, plant } = new Command("simulate:budget")
  .option("--histories <count>", "how many to run", Number, 10_000)
  .option("--from <seed>", "the first one's seed", Number, 1)
  .option("--seed <seed>", "replay one history, and print every step", Number)
  .addOption(new Option("--plant <fault>", "break the scripts").choices(Object.keys(PLANTS)))
  .parse()
  .opts();

// Thousands of outages make stack traces costly. A replay has them.
if (seed === undefined) Error.stackTraceLimit = 0;

let done = 0;
function report(result) {
  if (result.failure) console.log(describeFailure(result, plant));
  if (++done % 500 === 0) console.error(`${done} of ${histories}`);
  return result;
}

function summaryOf(results) {
  const count = (test) => results.filter(test).length;
  const total = (field) => results.reduce((sum, result) => sum + result[field], 0);
  return {
    histories: results.length,
    faults: total("faults"),
    payments: total("payments"),
    "stranded money": count((result) => result.stranded > 0),
    "lost grants": count((result) => result.lost > 0),
    overspent: count((result) => result.overrun > 0),
    failed: count((result) => result.failure),
  };
}

await using runner = await startScriptRunner({ plant });
const results =
  seed === undefined
    ? await runHistories(runner, seedsFrom(from, histories), report)
    : [report(await runHistory(runner, seed, console.log))];
const byKind = [...Map.groupBy(results, (result) => result.kind), ["all", results]];
console.table(Object.fromEntries(byKind.map(([kind, some]) => [kind, summaryOf(some)])));
if (results.some((result) => result.failure)) process.exitCode = 1;
