// Reads the payout files of runs that a restore lost, and enters what they paid in the desk.
import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { sql } from "kysely";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { showMoney } from "../../contracts/money.ts";
import { carriedBalances, payoutOf } from "../act/payouts.ts";
import type { Day } from "../days.ts";
import type { DeskDatabase } from "../desk/database.ts";
import { type DuckDb, literal } from "../duckdb.ts";
import { decimalsSql } from "../read/mapped/cell-sql.ts";
import { unguardedSql } from "../report/csv.ts";
import { correctTable } from "../run/corrected-currencies.ts";

const PAYOUT_NAME = /^payout-(\d{4}-\d\d-\d\d)-SG(\d+)\.(sales\.csv|transfers\.csv|zengin\.txt)$/;

export interface PayoutFile {
  name: string;
  day: Day;
  run: number;
  kind: "sales.csv" | "transfers.csv" | "zengin.txt";
}

/** Parses a payout file's name. Returns undefined for any other name. */
export function payoutFileNamed(name: string): PayoutFile | undefined {
  const [, day, run, kind] = PAYOUT_NAME.exec(name) ?? [];
  return day === undefined
    ? undefined
    : { name, day, run: Number(run), kind: kind as PayoutFile["kind"] };
}

export interface FoundFile extends PayoutFile {
  path: string;
}

/** The payout files of runs after `lastRun`, in this folder and those below it. */
export async function findPayoutFiles(folder: string, lastRun: number): Promise<FoundFile[]> {
  const paths = await readdir(folder, { recursive: true }).catch((cause: unknown) => {
    throw new SurgegateError(
      "bad_payouts",
      `cannot read the folder ${folder}: ${messageOf(cause)}`,
    );
  });
  return paths.flatMap((path) => {
    const file = payoutFileNamed(basename(path));
    const isLater = file !== undefined && file.run > lastRun;
    return isLater ? [{ ...file, path: join(folder, path) }] : [];
  });
}

/** Makes a table of the rows of a payout file that meet an SQL condition, with `amount` in minor units. */
export async function readPayoutTable(
  duckdb: DuckDb,
  table: string,
  path: string,
  columns: string[],
  condition = "true",
): Promise<void> {
  const amount = `CAST(amount AS DECIMAL(30, 4)) * CAST(pow(10, ${decimalsSql("currency")}) AS INTEGER)`;
  try {
    await duckdb.run(`CREATE OR REPLACE TABLE ${table} AS
      SELECT ${unguardedSql("merchantId")} AS merchant, currency, ${columns.map((it) => `${it}, `).join("")}
        CASE WHEN ${amount} % 1 = 0 AND merchantId IS NOT NULL AND currency IS NOT NULL THEN CAST(${amount} AS BIGINT)
          ELSE error('a row lacks its merchant, its currency or a whole amount') END AS amount
      FROM read_csv(${literal(path)}, header = true, all_varchar = true, delim = ',', quote = '"')
      WHERE ${condition}`);
  } catch (cause) {
    const why = messageOf(cause).split("\n")[0];
    const message = `${path} is not a payout file as a run wrote it: ${why}`;
    throw new SurgegateError("bad_payouts", message, { cause });
  }
}

interface MerchantSum {
  merchant: string;
  currency: string;
  payments: number;
  amount: number;
}

const sumsOf = (duckdb: DuckDb, table: string): Promise<MerchantSum[]> =>
  duckdb.all(
    `SELECT merchant, currency, count(*) AS payments, sum(amount) AS amount FROM ${table} GROUP BY ALL`,
  );

async function recordLostSales(
  duckdb: DuckDb,
  db: DeskDatabase,
  path: string,
): Promise<MerchantSum[]> {
  const columns = [`${unguardedSql("transactionSn")} AS id`, "CAST(day AS DATE) AS day"];
  await readPayoutTable(duckdb, "lost_sales", path, columns);
  await correctTable(duckdb, db, "lost_sales");
  type Line = { id: string; currency: string; day: Day; amount: number };
  const merged = {
    amount: sql<number>`amount + excluded.amount`,
    day: sql<Day>`max(day, excluded.day)`,
  };
  for await (const lines of duckdb.stream<Line>(
    "SELECT id, currency, day, amount FROM lost_sales",
  )) {
    await db
      .insertInto("lost_payout_lines")
      .values(lines.map((line) => ({ ...line, is_negative: Number(line.amount < 0) })))
      .onConflict((conflict) => conflict.doUpdateSet(merged))
      .execute();
  }
  return sumsOf(duckdb, "lost_sales");
}

async function readTransfers(
  duckdb: DuckDb,
  db: DeskDatabase,
  path: string,
): Promise<MerchantSum[]> {
  await readPayoutTable(duckdb, "lost_transfers", path, []);
  await correctTable(duckdb, db, "lost_transfers");
  return sumsOf(duckdb, "lost_transfers");
}

export interface LostRun {
  run: number;
  files: FoundFile[];
  /** Whether the payouts folder's log shows that the run wrote no other files. */
  isComplete: boolean;
}

/** Records one lost run's sales, and the balances that it carried forward. Call it in run order. */
export async function recordLostRun(
  duckdb: DuckDb,
  db: DeskDatabase,
  { run, files, isComplete }: LostRun,
  feePpm: number,
): Promise<void> {
  const pathOf = (kind: PayoutFile["kind"]): string | undefined =>
    files.find((it) => it.kind === kind)?.path;
  const salesFile = pathOf("sales.csv");
  const transfersFile = pathOf("transfers.csv");
  const lacks = (kind: PayoutFile["kind"], because: string): SurgegateError => {
    const name = files[0]?.name.replace(/\..*/, `.${kind}`);
    return new SurgegateError("gap_unaccounted", `${name} is missing, and ${because}.`);
  };
  if (transfersFile === undefined && pathOf("zengin.txt") !== undefined) {
    throw lacks("transfers.csv", "its run made transfers");
  }

  const keyOf = ({ merchant, currency }: { merchant: string; currency: string }): string =>
    JSON.stringify([merchant, currency]);
  const byKey = <Sum extends { merchant: string; currency: string }>(
    sums: Sum[],
  ): Map<string, Sum> => new Map(sums.map((sum) => [keyOf(sum), sum]));
  const sales = byKey(salesFile === undefined ? [] : await recordLostSales(duckdb, db, salesFile));
  const transfers = byKey(
    transfersFile === undefined ? [] : await readTransfers(duckdb, db, transfersFile),
  );
  const balances = byKey(await carriedBalances(db));

  for (const [key, { merchant, currency }] of new Map([...sales, ...transfers])) {
    const { payments = 0, amount: sold = 0 } = sales.get(key) ?? {};
    const due = {
      merchant,
      currency,
      payments,
      sales: sold,
      brought: balances.get(key)?.carried ?? 0,
    };
    const unpaid = payoutOf(due, feePpm, false);
    const sent = transfers.get(key)?.amount;
    const owed = showMoney(unpaid.carried, currency);
    if (transfersFile === undefined && unpaid.carried > 0 && !isComplete) {
      throw lacks(
        "transfers.csv",
        `${merchant} was due ${owed}. If nothing was sent, give one with only its header`,
      );
    }
    if (sent !== undefined && sent > due.brought + sold) {
      throw lacks(
        "sales.csv",
        `${merchant} was sent more than the ${owed} that the other files account for`,
      );
    }
    // A transfer is always of the merchant's whole balance.
    const payout = sent === undefined ? unpaid : { ...unpaid, amount: sent, carried: 0 };
    await db
      .insertInto("payouts")
      .values({ run, ...payout })
      .execute();
  }
}
