// What each merchant is paid.
import type { DeskDatabase } from "../desk/database.ts";
import type { DuckDb } from "../duckdb.ts";

export interface Payout {
  merchant: string;
  currency: string;
  payments: number;
  /** Less refunds. */
  sales: number;
  fee: number;
  /** From earlier runs. */
  brought: number;
  amount: number;
  /** A debt, or money with nowhere to go, for the next run. */
  carried: number;
}

type Due = Pick<Payout, "merchant" | "currency" | "payments" | "sales" | "brought">;

/** Each merchant's debt, or money with nowhere to go, after the last run that had to do with it. */
export function carriedBalances(
  db: DeskDatabase,
): Pick<Payout, "merchant" | "currency" | "carried">[] {
  return db.all(`
    SELECT merchant, currency, carried, max(run) FROM payouts GROUP BY merchant, currency HAVING carried <> 0`);
}

/** Tonight's matches, and the balances that earlier runs carried. */
export async function dueToMerchants(duckdb: DuckDb, db: DeskDatabase): Promise<Due[]> {
  await duckdb.load(
    "balances",
    { merchant: "VARCHAR", currency: "VARCHAR", carried: "BIGINT" },
    carriedBalances(db),
  );
  return duckdb.all<Due>(`
    SELECT merchant, currency, coalesce(payments, 0) AS payments, coalesce(sales, 0) AS sales,
      coalesce(carried, 0) AS brought
    FROM (
      SELECT merchant, currency, count(*) AS payments, sum(payable) AS sales
      FROM payables GROUP BY ALL
    ) FULL JOIN balances USING (merchant, currency)
    ORDER BY merchant, currency`);
}

/** The fee is on the run's total, and rounds towards zero. */
export function payoutOf(due: Due, feePpm: number, canBePaid: boolean): Payout {
  const fee = Number((BigInt(due.sales) * BigInt(feePpm)) / 1_000_000n);
  const balance = due.brought + due.sales - fee;
  const amount = canBePaid ? Math.max(balance, 0) : 0;
  return { ...due, fee, amount, carried: balance - amount };
}

export function payoutsOf(db: DeskDatabase, run: number): Payout[] {
  return db.all("SELECT * FROM payouts WHERE run = ? ORDER BY amount DESC, merchant", run);
}
