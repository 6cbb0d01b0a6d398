// Records the payouts that were made between a backup of the desk and its restore (the gap), so
// that they are not made again. The payouts folder's log is enough if it lists every lost run.
// Otherwise an operator must state what was paid. The caller holds the run lock.
import { existsSync } from "node:fs";
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ReconcileConfig } from "../../contracts/config/reconcile.ts";
import { SurgegateError } from "../../contracts/errors.ts";
import type { GapApproval } from "../../contracts/restores.ts";
import { isUnpublished } from "../act/payout-files.ts";
import { isRunLogOriginal, lastPayingRun, type LoggedRun, loggedRunsFrom } from "../act/run-log.ts";
import { type Day, latest } from "../days.ts";
import { correctedDecision, currencyCorrections } from "../desk/currency-corrections.ts";
import type { DeskDatabase } from "../desk/database.ts";
import { reapplyDecision } from "../desk/logged-decisions.ts";
import { type DeskRestore, saveRestore } from "../desk/restores.ts";
import { DuckDb } from "../duckdb.ts";
import { checkCurrenciesCorrected } from "../run/corrected-currencies.ts";
import { recordLostRun, findPayoutFiles, type FoundFile, payoutFileNamed } from "./lost-payouts.ts";
import { withholdBalances } from "./withheld.ts";

/** An operator cannot know how many runs were lost, so this many run numbers are skipped. */
const RUN_NUMBERS_SKIPPED = 1000;

export interface GapContext {
  db: DeskDatabase;
  config: ReconcileConfig;
  payoutFolder: string;
}

export interface PayoutStatement extends GapApproval {
  /** Folders that hold the payout files which were collected since the backup. */
  folders: string[];
  /** If those files are gone, the last day that a lost run reconciled. */
  paidThrough?: Day | undefined;
  /** Whether no file was published beyond those in the payouts folder. */
  nothingLost: boolean;
}

interface Evidence {
  /** Lost runs that the payouts folder has logged. */
  logged: LoggedRun[];
  /** Whether the log shows that there were no others. */
  isLogComplete: boolean;
  lastPayingRun: number;
  files: FoundFile[];
  /** The payout files that are known to have been published, but were not found. */
  missing: string[];
}

async function collectEvidence(
  payoutFolder: string,
  restore: DeskRestore,
  others: string[],
): Promise<Evidence> {
  const fromBackupOn = await loggedRunsFrom(payoutFolder, restore.lastRun);
  const logged = fromBackupOn.filter(({ run }) => run > restore.lastRun);
  const hasNoHole = logged.every(({ run }, index) => run === restore.lastRun + 1 + index);
  // A log that was restored from a volume snapshot looks like the original, and a declared restore
  // may be of that kind. There, only an entry from after the backup proves that the log is current.
  const isLive = restore.cause === "declared" ? logged.length > 0 : fromBackupOn.length > 0;

  const folders = [...(existsSync(payoutFolder) ? [payoutFolder] : []), ...others];
  const found = (
    await Promise.all(folders.map((it) => findPayoutFiles(it, restore.lastRun)))
  ).flat();
  const files = [...new Map(found.map((file) => [file.name, file])).values()];
  const isPresent = (name: string): boolean => files.some((file) => file.name === name);
  const missing = logged
    .flatMap((it) => it.files)
    .filter((name) => payoutFileNamed(name)?.kind.endsWith(".csv"))
    .filter((name) => !isPresent(name) && !isUnpublished(payoutFolder, name));
  const lastPaying = await lastPayingRun(payoutFolder);
  const isKnown = [...logged, ...files].some(({ run }) => run === lastPaying);
  if (lastPaying > restore.lastRun && !isKnown) missing.push(`the files of run ${lastPaying}`);

  const isAllLogged = files.every((file) => logged.some(({ run }) => run === file.run));
  const isLogComplete = isRunLogOriginal(payoutFolder) && isLive && hasNoHole && isAllLogged;
  return { logged, isLogComplete, lastPayingRun: lastPaying, files, missing };
}

async function recordLostRuns(
  { db, config }: GapContext,
  { files, logged }: Evidence,
): Promise<void> {
  if (files.length === 0) return;
  await using scratch = await mkdtempDisposable(join(tmpdir(), "surgegate-gap-"));
  using duckdb = await DuckDb.open(scratch.path, config.memoryMb);
  const inOrder = files.toSorted((a, b) => a.run - b.run);
  for (const [run, ofRun] of Map.groupBy(inOrder, (file) => file.run)) {
    const isComplete = logged.some((it) => it.run === run);
    await recordLostRun(duckdb, db, { run, files: ofRun, isComplete }, config.payouts.feePpm);
  }
}

async function close(
  context: GapContext,
  restore: DeskRestore,
  evidence: Evidence,
  statement?: PayoutStatement,
): Promise<void> {
  // The lost runs may have followed a currency correction, so the desk must use the same unit as
  // they did.
  await checkCurrenciesCorrected(context);
  const { logged, files } = evidence;
  const lastKnown = Math.max(
    restore.lastRun,
    evidence.lastPayingRun,
    ...[...logged, ...files].map(({ run }) => run),
  );
  const lastLostRun = evidence.isLogComplete ? lastKnown : lastKnown + RUN_NUMBERS_SKIPPED;
  const paidThrough = statement?.paidThrough;
  await context.db.transaction().execute(async (db) => {
    const corrections = await currencyCorrections(db);
    for (const { run, decisions } of logged) {
      for (const decision of decisions)
        await reapplyDecision(db, correctedDecision(corrections, decision), run);
    }
    if (paidThrough === undefined) await recordLostRuns({ ...context, db }, evidence);
    else await withholdBalances(db, lastLostRun + 1, paidThrough);
    const closed = {
      at: new Date().toISOString(),
      statement: statement && { by: statement.by, reason: statement.reason },
      lastLostRun: paidThrough === undefined ? lastLostRun : lastLostRun + 1,
      files: paidThrough === undefined ? files.map(({ name }) => name).toSorted() : [],
      paidThrough,
    };
    await saveRestore(db, { ...restore, closed });
  });
}

function whatIsNeeded(
  { payoutFolder }: GapContext,
  { missing, isLogComplete }: Evidence,
): string | undefined {
  if (missing.length > 0) return `these are not in ${payoutFolder}: ${missing.join(", ")}`;
  return isLogComplete ? undefined : `${payoutFolder} cannot show which runs came after the backup`;
}

/** Closes the gap if the payouts folder accounts for it. Otherwise it says why that is not enough. */
export async function closeGapFromPayoutFolder(
  context: GapContext,
  restore: DeskRestore,
): Promise<string | undefined> {
  const evidence = await collectEvidence(context.payoutFolder, restore, []);
  const needs = whatIsNeeded(context, evidence);
  if (needs === undefined) await close(context, restore, evidence);
  return needs;
}

function checkStatement(context: GapContext, evidence: Evidence, statement: PayoutStatement): void {
  const { folders, paidThrough, nothingLost } = statement;
  const refuse = (message: string): never => {
    throw new SurgegateError("gap_unaccounted", message);
  };
  if (paidThrough !== undefined) {
    const names = [
      ...evidence.logged.flatMap((it) => it.files),
      ...evidence.files.map((it) => it.name),
    ];
    const lastDay =
      latest(names.flatMap((name) => payoutFileNamed(name)?.day ?? [])) ?? paidThrough;
    if (lastDay > paidThrough)
      refuse(`a lost run paid for ${lastDay}, which is after ${paidThrough}`);
  } else if (evidence.missing.length > 0) {
    const fix = "Give their folder with --payouts, or if they are gone, --paid-through DAY.";
    refuse(
      `these payout files were published and cannot be found: ${evidence.missing.join(", ")}. ${fix}`,
    );
  } else if (folders.length > 0 && evidence.files.length === 0 && !nothingLost) {
    refuse(
      `no payout file in ${folders.join(" or ")} is from after the backup. If there was none, add --nothing-lost.`,
    );
  } else if (folders.length === 0 && !nothingLost && !evidence.isLogComplete) {
    const fix = "Give --payouts FOLDER, or --paid-through DAY, or --nothing-lost.";
    refuse(`${whatIsNeeded(context, evidence)}. ${fix}`);
  }
}

export async function closeGapByStatement(
  context: GapContext,
  restore: DeskRestore,
  statement: PayoutStatement,
): Promise<void> {
  const evidence = await collectEvidence(context.payoutFolder, restore, statement.folders);
  checkStatement(context, evidence, statement);
  await close(context, restore, evidence, statement);
}
