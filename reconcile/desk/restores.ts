// Records each restore of the desk from a backup. The time between the backup and the restore is
// the gap, and no run starts until the gap has been accounted for.
import type { RestoreDeclaration, GapApproval } from "../../contracts/restores.ts";
import { markAsOriginal, originOf } from "../../service/copied-database.ts";
import type { Day } from "../days.ts";
import type { DeskDatabase } from "./database.ts";
import { lastRun } from "./runs.ts";

export interface DeskRestore extends RestoreDeclaration {
  number: number;
  declaredAt: string;
  /** The last run number that the restored desk had used. */
  lastRun: number;
  /** The last day that the restored desk had reconciled. */
  lastDay?: Day;
  closed?: {
    at: string;
    /** The operator who closed the gap. It is absent if the payouts folder's log was enough. */
    statement?: GapApproval;
    /** Later runs are numbered after this, so that no payout reference is used twice. */
    lastLostRun: number;
    /** The payout files that were taken as sent. */
    files: string[];
    /** Sales up to this day may have been paid by lost runs whose files are gone. */
    paidThrough?: Day;
  };
}

/** Returns the restores oldest first. */
export async function allRestores(db: DeskDatabase): Promise<DeskRestore[]> {
  const rows = await db.selectFrom("restores").select("record").orderBy("number").execute();
  return rows.map(({ record }) => JSON.parse(record) as DeskRestore);
}

/** The latest restore, if its gap has not been closed yet. */
export async function unclosedRestore(db: DeskDatabase): Promise<DeskRestore | undefined> {
  const latest = (await allRestores(db)).at(-1);
  return latest?.closed === undefined ? latest : undefined;
}

export async function saveRestore(db: DeskDatabase, restore: DeskRestore): Promise<void> {
  const row = { number: restore.number, record: JSON.stringify(restore) };
  await db.replaceInto("restores").values(row).execute();
}

/** The highest run number that has been used, by this desk or by a run that a restore lost. */
export async function lastRunNumber(db: DeskDatabase): Promise<number> {
  const lost = (await allRestores(db)).map(({ closed }) => closed?.lastLostRun ?? 0);
  return Math.max((await lastRun(db))?.id ?? 0, ...lost);
}

export async function declareRestore(
  db: DeskDatabase,
  declaration: RestoreDeclaration,
): Promise<void> {
  await saveRestore(db, {
    number: (await allRestores(db)).length + 1,
    declaredAt: new Date().toISOString(),
    ...declaration,
    lastRun: await lastRunNumber(db),
    lastDay: (await lastRun(db))?.day,
  });
}

/** A copy of the desk's file may be older than the original, so it is treated as a restore. */
export async function declareRestoreIfCopied(db: DeskDatabase, file: string): Promise<void> {
  const isCopy = originOf(file) === "copy";
  if (isCopy) await declareRestore(db, { cause: "copied_file", by: "surgegate" });
  markAsOriginal(file);
}
