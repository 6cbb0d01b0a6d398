import type { Database } from "../database/tables.ts";

/** What tells these books from those of any other database. */
export async function booksId(db: Database): Promise<string> {
  return (await db.selectFrom("ledger_head").select("id").executeTakeFirstOrThrow()).id;
}
