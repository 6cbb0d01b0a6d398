import type { Database, JournalRow } from "../database/tables.ts";

export type Entry = Pick<JournalRow, "kind" | "campaign" | "currency" | "amount"> &
  Partial<Pick<JournalRow, "debit" | "credit" | "user_id" | "transaction_sn">> & {
    detail?: object | undefined;
  };

/** An open database transaction, with a function that adds an entry to the journal. */
export interface JournalWriter {
  trx: Database;
  nowMs: number;
  post: (entry: Entry) => void;
}
