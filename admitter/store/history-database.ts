// Opens the SQLite file that holds the admitter's history and the state of its alerts.
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import type { Logger } from "../../service/log.ts";

export const HISTORY_FILE = "admitter-history.sqlite";

const FORMAT = 1;
/** SQLite's result codes for a corrupt file, and for one that is no database. */
const DAMAGED = new Set([11, 26]);

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS intervals (from_ms INTEGER NOT NULL, is_merged INTEGER NOT NULL, value TEXT NOT NULL);
  CREATE INDEX IF NOT EXISTS intervals_by_time ON intervals (from_ms);
  CREATE INDEX IF NOT EXISTS unmerged_intervals ON intervals (from_ms) WHERE is_merged = 0;
  CREATE TABLE IF NOT EXISTS points (at_ms INTEGER PRIMARY KEY, value TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS documents (name TEXT PRIMARY KEY, value TEXT NOT NULL);
  PRAGMA user_version = ${FORMAT};
`;

/** Opens a history without changing its content. It refuses one from a later release. */
export function connect(path: string, { readOnly }: { readOnly: boolean }): DatabaseSync {
  using opening = new DisposableStack();
  const database = opening.use(new DatabaseSync(path, { readOnly, timeout: 1000 }));
  const format = Number(database.prepare("PRAGMA user_version").get()?.user_version);
  if (format > FORMAT) {
    throw new SurgegateError(
      "newer_format",
      `${path} has format ${format}, and this release reads up to ${FORMAT}; ` +
        "run the newer release, or move the file away to start a new history",
    );
  }
  // Commits are not flushed to disk one by one, because they share a thread with the control law.
  if (!readOnly) database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; ${SCHEMA}`);
  opening.move();
  return database;
}

/** A damaged file is renamed and a new one begun, because rates matter more than their history. */
export function openHistoryDatabase(dataDir: string, log: Logger): DatabaseSync {
  const path = join(dataDir, HISTORY_FILE);
  try {
    return connect(path, { readOnly: false });
  } catch (error) {
    if (!DAMAGED.has((error as { errcode?: number }).errcode ?? 0)) throw error;
    const keptAs = `${path}.damaged`;
    renameSync(path, keptAs);
    for (const suffix of ["-wal", "-shm"]) rmSync(path + suffix, { force: true });
    log.error({ keptAs, problem: messageOf(error) }, "the history is damaged; starting a new one");
    return connect(path, { readOnly: false });
  }
}

export function inTransaction(database: DatabaseSync, write: () => void): void {
  database.exec("BEGIN IMMEDIATE");
  try {
    write();
    database.exec("COMMIT");
  } finally {
    if (database.isTransaction) database.exec("ROLLBACK");
  }
}
