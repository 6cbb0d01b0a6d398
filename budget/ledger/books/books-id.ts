import type { Database } from "../database/tables.ts";

/**
 * The random id of this database. It identifies the books to Redis, and keys the events'
 * `restore_data`.
 */
export async function booksId(db: Database): Promise<string> {
  return (await db.selectFrom("ledger_head").select("id").executeTakeFirstOrThrow()).id;
}
