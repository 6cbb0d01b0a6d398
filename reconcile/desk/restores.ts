// The desk's log of restores. While the latest one is open, no run starts.
import type { RestoreDeclaration, GapApproval } from "../../contracts/restores.ts";
import { markAsOriginal, originOf } from "../../service/copied-database.ts";
import type { Day } from "../days.ts";
import type { DeskDatabase } from "./database.ts";
import { lastRun } from "./runs.ts";

export interface DeskRestore extends RestoreDeclaration {
  number: number;
  declaredAt: string;
  /** The last run number that the restored desk had used, and the last day that it had judged. */
  lastRun: number;
  lastDay?: Day;
  closed?: {
    at: string;
    /** Absent if the payouts folder accounted for the gap by itself. */
    statement?: GapApproval;
    /** Later runs are numbered after this, so that no payout reference is used twice. */
    lastLostRun: number;
    /** The payout files that were taken as sent. */
    files: string[];
    /** Sales up to this day may have been paid by lost runs whose files are gone. */
    paidThrough?: Day;
  };
}

/** Oldest first. */
export function allRestores(db: DeskDatabase): DeskRestore[] {
  const rows = db.all<{ record: string }>("SELECT record FROM restores ORDER BY number");
  return rows.map(({ record }) => JSON.parse(record) as DeskRestore);
}

export function openRestore(db: DeskDatabase): DeskRestore | undefined {
  const latest = allRestores(db).at(-1);
  return latest?.closed === undefined ? latest : undefined;
}

export function saveRestore(db: DeskDatabase, restore: DeskRestore): void {
  db.run("REPLACE INTO restores VALUES (?, ?)", restore.number, JSON.stringify(restore));
}

/** The highest number that a run has had, here or in a restore's gap. */
export function lastRunNumber(db: DeskDatabase): number {
  const lost = allRestores(db).map(({ closed }) => closed?.lastLostRun ?? 0);
  return Math.max(lastRun(db)?.id ?? 0, ...lost);
}

export function declareRestore(db: DeskDatabase, declaration: RestoreDeclaration): void {
  saveRestore(db, {
    number: allRestores(db).length + 1,
    declaredAt: new Date().toISOString(),
    ...declaration,
    lastRun: lastRunNumber(db),
    lastDay: lastRun(db)?.day,
  });
}

/** A copy of the desk may be older than the original, so it is treated as a restore. */
export function declareRestoreIfCopied(db: DeskDatabase, file: string): void {
  if (originOf(file) === "copy") declareRestore(db, { cause: "copied_file", by: "surgegate" });
  markAsOriginal(file);
}
