// The steps of one run: read, match, commit, and then publish. Nothing before the commit is visible
// to anyone, so a crash there costs only time. Every step after the commit can be repeated, and the
// next run begins by finishing them.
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
import { DuckDb } from "../duckdb.ts";
import { runStages } from "../match/engine.ts";
import { sumOf } from "../money.ts";
import { writeReports, writeWaitingReport } from "../report/reports.ts";
import { writeCommitMarker, newRunFolder, storeRun } from "./lake-objects.ts";
import { commitRun } from "./commit.ts";
import { prepareMatchingInputs } from "./matching-inputs.ts";
import { ingest } from "./ingest.ts";
import type { RunContext, ReconcileContext } from "./context.ts";

/** The ledger's answers about a lost grant that close its case. */
const CASE_CLOSING_OUTCOMES = new Set(["paid", "already_granted", "refunded"]);

function stopwatch(): () => number {
  const startMs = performance.now();
  return () => Math.round(performance.now() - startMs) / 1000;
}

async function matchAndCommit(context: RunContext): Promise<void> {
  const { duckdb, config, signal, onProgress } = context;
  const [startedMs, elapsed] = [context.nowMs(), stopwatch()];
  const ingested = await ingest(context);
  const reading = elapsed();
  const inputs = await prepareMatchingInputs(context, ingested);

  const elapsedMatching = stopwatch();
  const onStep = (step: string): void => onProgress(`matching: ${step}`);
  const tables = await runStages({ duckdb, config, inputs, signal, onStep });
  const matching = elapsedMatching();

  onProgress("storing in the lake");
  await storeRun(context, ingested.fresh, tables);
  onProgress("preparing payouts");
  const staged = await stagePayouts(context);
  await writeWaitingReport(context);
  onProgress("committing");
  await commitRun(context, {
    startedMs,
    seconds: { reading, matching, total: elapsed() },
    ingested,
    staged,
  });
}

export async function reconcileDay(context: ReconcileContext, day: Day): Promise<RunRow> {
  const id = (await lastRunNumber(context.db)) + 1;
  const run = { id, day, folder: newRunFolder(id) };
  await using scratch = await mkdtempDisposable(join(context.scratch, "run-"));
  using duckdb = await DuckDb.open(scratch.path, context.config.memoryMb);
  const interrupt = (): void => duckdb.interrupt();
  context.signal?.addEventListener("abort", interrupt);
  try {
    await matchAndCommit({ ...context, ...run, duckdb });
  } finally {
    context.signal?.removeEventListener("abort", interrupt);
  }
  return run;
}

async function withTotals(
  context: ReconcileContext,
  run: Run,
  cost: CampaignCost,
): Promise<CampaignCost> {
  const totals = await (await context.books()).totals(cost.campaign);
  if (totals === undefined) return cost;
  const paid = (await actionsOf(context.db, run.id)).flatMap((it) => {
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

export async function finishRun(context: ReconcileContext, row: RunRow): Promise<Run> {
  const { db, onProgress } = context;
  const committed = await readRun(db, row.id);
  invariant(committed !== undefined, "only a committed run can be finished");

  onProgress("releasing payouts");
  await writeCommitMarker(context, row);
  const decisions = await decisionsToLog(db, committed);
  await logRun(context.payoutFolder, { run: row.id, files: committed.payout.files, decisions });
  await publishPayouts(context, committed);
  onProgress("posting to the ledger");
  await carryOutActions(context, row.id);

  onProgress("writing reports");
  const campaigns: CampaignCost[] = [];
  for (const cost of committed.campaigns)
    campaigns.push(await withTotals(context, committed, cost));
  const { total: open } = await listCases(db, { status: "open", after: 0, limit: 1 });
  const actions = await actionsOf(db, row.id);
  const grantsSettled = actions.filter(({ outcome }) => CASE_CLOSING_OUTCOMES.has(outcome ?? ""));
  const cleared = committed.cases.cleared + grantsSettled.length;
  const settled = { ...committed, campaigns, cases: { ...committed.cases, cleared, open } };
  const run = { ...settled, reports: await writeReports(context, settled) };
  await db
    .updateTable("runs")
    .set({ summary: JSON.stringify(run), is_finished: 1 })
    .where("id", "=", run.id)
    .execute();
  return run;
}
