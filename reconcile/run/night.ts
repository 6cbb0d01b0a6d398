// One run. Up to its commit it changes nothing that anyone acts on, so a crash there costs only time.
// After the commit every step may be repeated, and the next run begins by finishing it.
import { mkdtempDisposable } from "node:fs/promises";
import { join } from "node:path";
import { invariant } from "../../contracts/errors.ts";
import type { CampaignCost, Run } from "../../contracts/messages/reconcile.ts";
import { actionsOf, carryOutActions } from "../act/ledger-actions.ts";
import { publishPayouts, stagePayouts } from "../act/payout-files.ts";
import { logRun } from "../act/run-log.ts";
import type { Day } from "../days.ts";
import { listCases } from "../desk/cases.ts";
import { decisionsToLog } from "../desk/logged-decisions.ts";
import { lastRunNumber } from "../desk/restores.ts";
import { readRun, type RunRow } from "../desk/runs.ts";
import { Duck } from "../duck.ts";
import { runStages } from "../match/engine.ts";
import { sumOf } from "../money.ts";
import { writeReports, writeWaitingReport } from "../report/reports.ts";
import { markCommitted, newRunFolder, storeRun } from "./archive.ts";
import { commitRun } from "./commit.ts";
import { gatherInputs } from "./gather.ts";
import { ingest } from "./ingest.ts";
import type { Night, Workplace } from "./workplace.ts";

/** What the ledger may say of a lost grant that closes its case. */
const SETTLING = new Set(["paid", "already_granted", "refunded"]);

function stopwatch(): () => number {
  const startMs = performance.now();
  return () => Math.round(performance.now() - startMs) / 1000;
}

async function judge(night: Night): Promise<void> {
  const { duck, config, signal, onProgress } = night;
  const [startedMs, elapsed] = [night.nowMs(), stopwatch()];
  const ingested = await ingest(night);
  const reading = elapsed();
  const inputs = await gatherInputs(night, ingested);

  const elapsedMatching = stopwatch();
  const onStep = (step: string): void => onProgress(`matching: ${step}`);
  const tables = await runStages({ duck, config, inputs, signal, onStep });
  const matching = elapsedMatching();

  onProgress("storing in the lake");
  await storeRun(night, ingested.fresh, tables);
  onProgress("preparing payouts");
  const staged = await stagePayouts(night);
  await writeWaitingReport(night);
  onProgress("committing");
  await commitRun(night, {
    startedMs,
    seconds: { reading, matching, total: elapsed() },
    ingested,
    staged,
  });
}

export async function judgeDay(place: Workplace, day: Day): Promise<RunRow> {
  const id = lastRunNumber(place.db) + 1;
  const run = { id, day, folder: newRunFolder(id) };
  await using scratch = await mkdtempDisposable(join(place.scratch, "run-"));
  using duck = await Duck.open(scratch.path, place.config.memoryMb);
  const interrupt = (): void => duck.interrupt();
  place.signal?.addEventListener("abort", interrupt);
  try {
    await judge({ ...place, ...run, duck });
  } finally {
    place.signal?.removeEventListener("abort", interrupt);
  }
  return run;
}

async function withTotals(place: Workplace, run: Run, cost: CampaignCost): Promise<CampaignCost> {
  const totals = await (await place.books()).totals(cost.campaign);
  if (totals === undefined) return cost;
  const paid = actionsOf(place.db, run.id).flatMap((it) => {
    const counts = it.kind === "lostGrant" && it.campaign === cost.campaign && it.day === run.day;
    return counts && it.outcome === "paid" ? [it.rewardAmount] : [];
  });
  const { budget, granted, stranded, remaining } = totals;
  const ofDay = {
    rewardsChecked: cost.rewardsChecked + paid.length,
    costOfDay: cost.costOfDay + sumOf(paid),
  };
  return { ...cost, ...ofDay, budget, granted, stranded, remaining };
}

export async function finishRun(place: Workplace, row: RunRow): Promise<Run> {
  const { db, onProgress } = place;
  const committed = readRun(db, row.id);
  invariant(committed !== undefined, "only a committed run can be finished");

  onProgress("releasing payouts");
  await markCommitted(place, row);
  const decisions = decisionsToLog(db, committed);
  await logRun(place.payoutFolder, { run: row.id, files: committed.payout.files, decisions });
  await publishPayouts(place, committed);
  onProgress("posting to the ledger");
  await carryOutActions(place, row.id);

  onProgress("writing reports");
  const campaigns: CampaignCost[] = [];
  for (const cost of committed.campaigns) campaigns.push(await withTotals(place, committed, cost));
  const open = listCases(db, { status: "open", after: 0, limit: 1 }).total;
  const grantsSettled = actionsOf(db, row.id).filter(({ outcome }) => SETTLING.has(outcome ?? ""));
  const cleared = committed.cases.cleared + grantsSettled.length;
  const settled = { ...committed, campaigns, cases: { ...committed.cases, cleared, open } };
  const run = { ...settled, reports: await writeReports(place, settled) };
  db.run("UPDATE runs SET summary = ?, is_finished = 1 WHERE id = ?", JSON.stringify(run), run.id);
  return run;
}
