// Closes the desk's gap after a restore: from the payouts folder if that has the whole story, and
// otherwise on an operator's statement. The caller holds the run lock.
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

/** A statement cannot tell how many runs were lost, so this many numbers are left unused after it. */
const RUN_NUMBERS_SKIPPED = 1000;

export interface GapContext {
  db: DeskDatabase;
  config: ReconcileConfig;
  payoutFolder: string;
}

export interface PayoutStatement extends GapApproval {
  /** Folders that hold the payout files which were collected since the backup. */
  folders: string[];
  /** For when those files are gone: the last day that a lost run judged. */
  paidThrough?: Day | undefined;
  /** Whether no file was published beyond those in the payouts folder. */
  nothingLost: boolean;
}

interface Evidence {
  /** Lost runs that the payouts folder has logged. */
  logged: LoggedRun[];
  /** Whether the log shows that there were no others. */
  isLogWhole: boolean;
  lastPayingRun: number;
  files: FoundFile[];
  /** What is known to have been published and was not found. */
  missing: string[];
}

async function gather(
  payoutFolder: string,
  restore: DeskRestore,
  others: string[],
): Promise<Evidence> {
  const fromBackupOn = await loggedRunsFrom(payoutFolder, restore.lastRun);
  const logged = fromBackupOn.filter(({ run }) => run > restore.lastRun);
  const hasNoHole = logged.every(({ run }, index) => run === restore.lastRun + 1 + index);
  // A snapshot of a whole volume keeps the log's identity. One that an operator declares may be such.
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
  const isLogWhole = isRunLogOriginal(payoutFolder) && isLive && hasNoHole && isAllLogged;
  return { logged, isLogWhole, lastPayingRun: lastPaying, files, missing };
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
  // The lost runs may have come after a correction, and their amounts must meet the desk's in one unit.
  await checkCurrenciesCorrected(context);
  const { logged, files } = evidence;
  const lastKnown = Math.max(
    restore.lastRun,
    evidence.lastPayingRun,
    ...[...logged, ...files].map(({ run }) => run),
  );
  const lastLostRun = evidence.isLogWhole ? lastKnown : lastKnown + RUN_NUMBERS_SKIPPED;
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
  { missing, isLogWhole }: Evidence,
): string | undefined {
  if (missing.length > 0) return `these are not in ${payoutFolder}: ${missing.join(", ")}`;
  return isLogWhole ? undefined : `${payoutFolder} cannot show which runs came after the backup`;
}

/** Closes the gap if the payouts folder accounts for it. Otherwise it says why that is not enough. */
export async function closeGapFromPayoutFolder(
  context: GapContext,
  restore: DeskRestore,
): Promise<string | undefined> {
  const evidence = await gather(context.payoutFolder, restore, []);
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
  } else if (folders.length === 0 && !nothingLost && !evidence.isLogWhole) {
    const fix = "Give --payouts FOLDER, or --paid-through DAY, or --nothing-lost.";
    refuse(`${whatIsNeeded(context, evidence)}. ${fix}`);
  }
}

export async function closeGapByStatement(
  context: GapContext,
  restore: DeskRestore,
  statement: PayoutStatement,
): Promise<void> {
  const evidence = await gather(context.payoutFolder, restore, statement.folders);
  checkStatement(context, evidence, statement);
  await close(context, restore, evidence, statement);
}
