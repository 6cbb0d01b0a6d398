// Release 0.1.0 accepted any three capital letters as a currency, such as YEN. This replaces such a
// code in the books with the right one.
import { sql } from "kysely";
import type { Config } from "../../../contracts/config/config.ts";
import { SurgegateError } from "../../../contracts/errors.ts";
import type { Database } from "../database/tables.ts";
import { allCampaigns } from "./campaign-accounts.ts";
import { type SqlStore, inTransaction } from "./transaction.ts";

/** Small enough not to block a running ledger, and to fit TiDB's limit on a transaction's size. */
const ENTRIES_PER_TRANSACTION = 20_000;

export interface CurrencyCorrection {
  wrong: string;
  right: string;
  /**
   * The power of ten by which reversed payments are multiplied. Reconciliation parsed their amounts
   * with the wrong number of decimals. Rewards and budgets were given in minor units, and do not
   * change.
   */
  paymentShift: number;
  /** Who decided, for the journal. */
  by: string;
}

async function lastEntry(db: Database): Promise<number> {
  const head = await db.selectFrom("ledger_head").select("last_entry").executeTakeFirstOrThrow();
  return head.last_entry;
}

async function correctEntries(
  db: Database,
  { wrong, right, paymentShift }: CurrencyCorrection,
  after: number,
  through: number,
): Promise<void> {
  const power = sql.lit(10 ** Math.abs(paymentShift));
  const shifted =
    paymentShift >= 0 ? sql`amount * ${power}` : sql`(amount - amount % ${power}) / ${power}`;
  const amount = sql<number>`case when kind = 'payment_reversed' then ${shifted} else amount end`;
  await db
    .updateTable("ledger_journal")
    .set({ currency: right, amount })
    .where("entry", ">", after)
    .where("entry", "<=", through)
    .where("currency", "=", wrong)
    .execute();
}

/** Returns the corrected campaigns. It can run beside a ledger, and can be rerun if interrupted. */
export async function correctCurrency(
  store: SqlStore,
  correction: CurrencyCorrection,
  configured: Config["campaigns"],
): Promise<string[]> {
  const { wrong, right, by } = correction;
  const rows = await allCampaigns(store.db);
  const names = rows.filter(({ currency }) => currency === wrong).map(({ name }) => name);
  for (const name of names) {
    const currency = configured[name]?.currency ?? right;
    if (currency === right) continue;
    throw new SurgegateError("bad_currency", `the config has ${name} in ${currency}, not ${right}`);
  }

  let done = 0;
  for (
    ;
    done + ENTRIES_PER_TRANSACTION < (await lastEntry(store.db));
    done += ENTRIES_PER_TRANSACTION
  ) {
    const after = done;
    await inTransaction(store, ({ trx }) =>
      correctEntries(trx, correction, after, after + ENTRIES_PER_TRANSACTION),
    );
  }
  // The campaigns change in the same transaction as the last entries, so that no entry can be
  // booked under the old code afterwards.
  await inTransaction(store, async (transaction) => {
    await correctEntries(transaction.trx, correction, done, await lastEntry(transaction.trx));
    for (const campaign of names) {
      const accounts = await transaction.campaign(campaign);
      if (accounts?.row.currency !== wrong) continue;
      accounts.row.currency = right;
      const detail = { previous_currency: wrong, by };
      transaction.post({
        kind: "currency_corrected",
        campaign,
        currency: right,
        amount: 0,
        detail,
      });
    }
  });
  return names;
}
