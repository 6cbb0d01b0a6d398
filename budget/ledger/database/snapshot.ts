import type { Database } from "./tables.ts";

/** Runs `work` on the books as they stand at one moment. It keeps no writer waiting. */
export function snapshot<Result>(
  db: Database,
  work: (trx: Database) => Promise<Result>,
): Promise<Result> {
  // TiDB refuses READ ONLY, so only SQLite, which needs it, is told.
  const isSqlite = !db.getExecutor().adapter.supportsMultipleConnections;
  const transaction = db.transaction().setIsolationLevel("repeatable read");
  return (isSqlite ? transaction.setAccessMode("read only") : transaction).execute(work);
}
