// Totals, for each merchant, the sales that match/sql/3-classify.sql found payable, and takes the fee.
import type { DeskDatabase } from "../desk/database.ts";
import type { Payout } from "../desk/tables.ts";
import type { DuckDb } from "../duckdb.ts";

type Due = Pick<Payout, "merchant" | "currency" | "payments" | "sales" | "brought">;

type Balance = Pick<Payout, "merchant" | "currency" | "carried">;

/** The balance that each merchant's latest payout carried forward, where it is not zero. */
export function carriedBalances(db: DeskDatabase): Promise<Balance[]> {
  // Beside max(run), SQLite takes the other columns from the row that has that maximum.
  return db
    .selectFrom("payouts")
    .select(["merchant", "currency", "carried", db.fn.max("run").as("run")])
    .groupBy(["merchant", "currency"])
    .having("carried", "<>", 0)
    .execute();
}

/** Adds up this run's payable sales for each merchant, beside the balance from earlier runs. */
export async function dueToMerchants(duckdb: DuckDb, db: DeskDatabase): Promise<Due[]> {
  await duckdb.load(
    "balances",
    { merchant: "VARCHAR", currency: "VARCHAR", carried: "BIGINT" },
    await carriedBalances(db),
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

/** The fee is charged on the run's total of sales, and is rounded towards zero. */
export function payoutOf(due: Due, feePpm: number, canBePaid: boolean): Payout {
  const fee = Number((BigInt(due.sales) * BigInt(feePpm)) / 1_000_000n);
  const balance = due.brought + due.sales - fee;
  const amount = canBePaid ? Math.max(balance, 0) : 0;
  return { ...due, fee, amount, carried: balance - amount };
}

export function payoutsOf(db: DeskDatabase, run: number): Promise<Payout[]> {
  return db
    .selectFrom("payouts")
    .selectAll()
    .where("run", "=", run)
    .orderBy("amount", "desc")
    .orderBy("merchant")
    .execute();
}
