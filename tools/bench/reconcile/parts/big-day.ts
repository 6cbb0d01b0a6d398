// A day of card payments as three CSV files, each shuffled differently, and the bank's statement.
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { ReconcileInput } from "../../../../contracts/config/reconcile.ts";
import { accountStatement } from "../../../sample-payments/zengin-files.ts";
import { DuckDb, literal } from "../../../../reconcile/duckdb.ts";

export const DAY = "2026-12-01";

/** One payment in this many has each of these faults. */
export const FAULT_EVERY = 1000;
export const FAULTS = [
  "dropped_acknowledgement",
  "amount_mismatch",
  "fee_mismatch",
  "duplicate",
  "unknown_sale",
];

const hasFaultSql = (name: string): string => `n % ${FAULT_EVERY} = ${FAULTS.indexOf(name)}`;
const FEE = `amount * 324 // 10000 + if(${hasFaultSql("fee_mismatch")}, 1, 0)`;

export const bigDayConfig: ReconcileInput = {
  journalWithin: "0d",
  clockSkew: "0s",
  reversals: { maxCount: 1e6, maxSum: 1e12 },
  methods: { card: { fee: "3.24%" } },
  sources: {
    payments: { side: "platform", format: "csv", files: "platform.csv" },
    acquirer: { side: "bank", format: "csv", files: "acquirer.csv" },
    bank: { format: "zengin", files: "statement.txt" },
    journals: {
      side: "merchant",
      format: "paypay",
      files: "journal-{day}.csv",
      complete: "onArrival",
    },
  },
};

export async function writeBigDay(folder: string, count: number): Promise<void> {
  await mkdir(folder, { recursive: true });
  using duckdb = await DuckDb.open(folder, 4000);
  // The unknown sales get amounts of their own, or they would pass for the dropped ones.
  await duckdb.run(`
    CREATE TABLE payments AS
    SELECT range AS n, lpad(CAST(hash(range) AS VARCHAR), 20, '0') AS id,
      'user-' || hash(range, 1) % ${count} AS user_id, 'shop-' || hash(range, 2) % 2000 AS merchant,
      CAST(100 + hash(range, 3) % 30000 AS BIGINT) + if(${hasFaultSql("unknown_sale")}, 50000, 0) AS amount,
      TIMESTAMP '${DAY}' + to_seconds(CAST(hash(range, 4) % 86400 AS BIGINT)) AS paid_at,
      'CARD' || hash(range, 5) % 20 AS batch
    FROM range(${count})`);
  const write = (name: string, query: string): Promise<void> =>
    duckdb.run(
      `COPY (${query} ORDER BY hash(n, ${literal(name)})) TO ${literal(join(folder, name))}`,
    );

  const known = `payments WHERE NOT ${hasFaultSql("unknown_sale")}`;
  await write(
    "platform.csv",
    `SELECT id AS transaction_sn, user_id, merchant AS merchant_id, amount, paid_at, 'card' AS method FROM ${known}`,
  );
  await write(
    "acquirer.csv",
    `SELECT id AS reference, paid_at AS date, amount, ${FEE} AS fee, batch FROM ${known}`,
  );
  await write(
    `journal-${DAY}.csv`,
    `SELECT id AS 取引番号, merchant AS 加盟店ID, '取引完了' AS 取引ステータス,
       strftime(paid_at, '%Y/%m/%d %H:%M:%S') AS 取引日時, amount + if(${hasFaultSql("amount_mismatch")}, 1, 0) AS 取引金額
     FROM (FROM payments WHERE NOT ${hasFaultSql("dropped_acknowledgement")} UNION ALL FROM payments WHERE ${hasFaultSql("duplicate")})`,
  );
  const deposits = await duckdb.all<{ reference: string; amount: number }>(
    `SELECT batch AS reference, sum(amount - (${FEE})) AS amount FROM ${known} GROUP BY batch`,
  );
  await writeFile(join(folder, "statement.txt"), accountStatement(DAY, 0, deposits));
}
