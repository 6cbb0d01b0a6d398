// Stops a run from starting while a restored desk or ledger may lack payouts or rewards.
import { existsSync } from "node:fs";
import { SurgegateError } from "../../contracts/errors.ts";
import { sqliteFile } from "../../budget/ledger/index.ts";
import { lastPayingRun } from "../act/run-log.ts";
import { dayAt } from "../days.ts";
import { asDecision, knownReversals, reapplyDecision } from "../desk/logged-decisions.ts";
import { allRestores, lastRunNumber, unclosedRestore } from "../desk/restores.ts";
import { lastRun } from "../desk/runs.ts";
import type { ReconcileContext } from "../run/context.ts";
import { closeGapFromPayoutFolder } from "./close-gap.ts";

function gapOpenError(what: string, why: string): SurgegateError {
  const message = `${what} restored, so nothing is paid out until the gap is accounted for: ${why}. Run "surgegate gap".`;
  return new SurgegateError("gap_open", message);
}

export async function checkNoOpenGap(context: ReconcileContext): Promise<void> {
  const { db, config, livePayoutFolder: payoutFolder, loaded } = context;
  const restore = await unclosedRestore(db);
  const needs = restore && (await closeGapFromPayoutFolder({ db, config, payoutFolder }, restore));
  if (needs !== undefined) throw gapOpenError("the desk was", needs);

  // With rewards missing from the books, a run would take every one of them for a lost grant.
  if (Object.keys(loaded.config.campaigns).length === 0) return;
  const ofBooks = (await (await context.books()).restores()).at(-1);
  if (
    ofBooks !== undefined &&
    ofBooks.closedAtMs === undefined &&
    ofBooks.statement === undefined
  ) {
    throw gapOpenError("the books were", "they may lack rewards");
  }
}

/**
 * Before the first run after a restore, tells the desk of reversals that only the books remember. A
 * journal that came late would otherwise get such a sale paid out, though its customer was credited.
 */
export async function recoverReversalsFromLedger(context: ReconcileContext): Promise<void> {
  const { db, loaded, dataDir, config } = context;
  const restore = (await allRestores(db)).at(-1);
  const isFirstRunSince =
    restore !== undefined && ((await lastRun(db))?.id ?? 0) <= restore.lastRun;
  const hasBooks = loaded.config.database !== undefined || existsSync(sqliteFile(dataDir));
  if (!isFirstRunSince || !hasBooks) return;

  const known = await knownReversals(db);
  const posted = await (await context.books()).postedReversals();
  await db.transaction().execute(async (trx) => {
    for (const reversal of posted.filter(({ transactionSn }) => !known.has(transactionSn))) {
      const { atMs, by: actor } = reversal;
      const when = { day: dayAt(atMs, config.timeZone), at: new Date(atMs).toISOString() };
      await reapplyDecision(trx, asDecision({ ...reversal, ...when, actor }), restore.lastRun);
    }
  });
}

/**
 * Refuses to run if the payouts folder has a run that the desk lacks, as after an undeclared
 * restore.
 */
export async function checkNoLaterPayout({
  db,
  payoutFolder,
  dataDir,
}: ReconcileContext): Promise<void> {
  const paidBy = await lastPayingRun(payoutFolder);
  if (paidBy <= (await lastRunNumber(db))) return;
  const message =
    `run ${paidBy} has paid into ${payoutFolder}, and the desk in ${dataDir} does not know of it, so ` +
    'a run would pay those sales again. Check --data. If the desk was restored, run "surgegate gap declare".';
  throw new SurgegateError("desk_behind", message);
}
