// Opens the desk: the SQLite file that records runs, files read, cases, payouts and ledger actions.
import { Kysely, sql } from "kysely";
import { SurgegateError } from "../../contracts/errors.ts";
import { refuseStaleWal } from "../../service/copied-database.ts";
import { sqliteDialect } from "../../service/sqlite-dialect.ts";
import { DESK_FORMAT, migrate } from "./migrations.ts";
import type { DeskTables } from "./tables.ts";

/**
 * The desk has one connection. Inside a transaction, every query must use the transaction's own
 * handle, because a query on the outer handle would wait for the transaction to end.
 */
export type DeskDatabase = Kysely<DeskTables>;

/** Creates the file if there is none, and migrates one that an older release wrote. */
export async function openDeskDatabase(file: string): Promise<DeskDatabase> {
  refuseStaleWal(file);
  await using cleanUp = new AsyncDisposableStack();
  const db = cleanUp.use(new Kysely<DeskTables>({ dialect: sqliteDialect(file) }));
  const { rows } = await sql<{ user_version: number }>`pragma user_version`.execute(db);
  const format = rows[0]?.user_version ?? 0;
  if (format > DESK_FORMAT) {
    throw new SurgegateError("newer_format", `${file} was written by a newer Surgegate; upgrade`);
  }
  if (format < DESK_FORMAT) migrate(file);
  cleanUp.move();
  return db;
}
