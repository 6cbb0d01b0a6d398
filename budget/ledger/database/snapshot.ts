import type { Database } from "./tables.ts";

/** Runs `work` on a consistent snapshot of the books, without blocking writers. */
export function snapshot<Result>(
  db: Database,
  work: (trx: Database) => Promise<Result>,
): Promise<Result> {
  // SQLite needs READ ONLY to avoid taking the write lock. TiDB rejects it, so only SQLite gets it.
  const isSqlite = !db.getExecutor().adapter.supportsMultipleConnections;
  const transaction = db.transaction().setIsolationLevel("repeatable read");
  return (isSqlite ? transaction.setAccessMode("read only") : transaction).execute(work);
}
