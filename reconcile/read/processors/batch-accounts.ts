// Adyen numbers each merchant account's batches separately, and matching knows a batch by its name
// alone. This keeps the batches of two accounts from going by one name, and so from being added up.
import { type DuckDb, parquet } from "../../duckdb.ts";
import { quoted, ReadError } from "../read-error.ts";
import type { BatchAccount } from "../rows.ts";

export function batchAccountsIn(duckdb: DuckDb, rows: string): Promise<BatchAccount[]> {
  return duckdb.all<BatchAccount>(`
    SELECT DISTINCT batch, batch_account AS account FROM ${parquet([rows])}
    WHERE batch IS NOT NULL AND batch_account IS NOT NULL ORDER BY batch, account`);
}

/** Returns a failure if one of a file's batches has the name of another account's. */
export function checkBatchAccounts(own: BatchAccount[], earlier: BatchAccount[] = []): ReadError[] {
  const accounts = new Map(earlier.map(({ batch, account }) => [batch, account]));
  for (const { batch, account } of own) {
    const other = accounts.get(batch) ?? account;
    accounts.set(batch, account);
    if (other === account) continue;
    const cause = `the merchant accounts ${quoted(other)} and ${quoted(account)} both have a batch ${batch}`;
    const fix =
      `name batches as your bank's statement does, such as batchName: "{account}, batch {number}", ` +
      "and make the statement's reference find that name";
    return [new ReadError(`${cause}; ${fix}`)];
  }
  return [];
}
