// The lake's files never change, so the desk's currency corrections are applied as a run reads them.
import { correctionCommand, likelyCurrency } from "../../contracts/config/currency.ts";
import { decimalsOf, isCurrency } from "../../contracts/currencies.ts";
import { SurgegateError } from "../../contracts/errors.ts";
import { type CurrencyCorrection, currencyCorrections } from "../desk/currency-corrections.ts";
import type { DeskDatabase } from "../desk/database.ts";
import { type DuckDb, literal, literals, parquet } from "../duckdb.ts";
import type { RunContext } from "./context.ts";

/** The columns of records and of results that hold money. */
const AMOUNTS = new Set(
  "amount fee promised refund merchant_amount bank_amount bank_fee net paid payable".split(" "),
);

/** DuckDB's expression for an amount in the right unit, rounded towards zero. */
function shifted(column: string, shift: number): string {
  return `${column} ${shift < 0 ? "//" : "*"} ${10 ** Math.abs(shift)}`;
}

/**
 * A record names its source, which tells the unit that it was read in. A result has the platform's.
 */
function amountSql(column: string, isRecord: boolean, correction: CurrencyCorrection): string {
  const { wrong, right, shift, minorUnitSources } = correction;
  if (!isRecord) return shifted(column, shift);
  const sources = literals(["", ...(JSON.parse(minorUnitSources) as string[])]);
  const inMajorUnits = shifted(column, decimalsOf(right) - decimalsOf(wrong));
  return `if(split_part(feed, ' ', 1) IN (${sources}), ${column}, ${inMajorUnits})`;
}

async function corrected(
  duckdb: DuckDb,
  file: string,
  correction: CurrencyCorrection,
): Promise<string> {
  const from = `FROM ${parquet([file])}`;
  const described = await duckdb.all<{ column_name: string }>(`DESCRIBE ${from}`);
  const columns = described.map((column) => column.column_name);
  if (!columns.includes("currency")) return file;
  const isWrong = `currency = ${literal(correction.wrong)}`;
  if ((await duckdb.all(`SELECT 1 ${from} WHERE ${isWrong} LIMIT 1`)).length === 0) return file;

  const isRecord = columns.includes("feed");
  const amounts = columns
    .filter((column) => AMOUNTS.has(column))
    .map((it) => `if(${isWrong}, ${amountSql(it, isRecord, correction)}, ${it}) AS ${it}`);
  const code = `if(${isWrong}, ${literal(correction.right)}, currency) AS currency`;
  return duckdb.save("corrected", `SELECT * REPLACE (${[code, ...amounts].join(", ")}) ${from}`);
}

/** A Parquet file like this one, with every corrected code and its amounts put right. */
export async function withCorrectedCurrencies(
  { db, duckdb }: RunContext,
  file: string,
): Promise<string> {
  let result = file;
  for (const correction of await currencyCorrections(db))
    result = await corrected(duckdb, result, correction);
  return result;
}

/** Corrects a table that has a `currency` and an `amount`, such as one of a payout file. */
export async function correctTable(duckdb: DuckDb, db: DeskDatabase, table: string): Promise<void> {
  for (const { wrong, right, shift } of await currencyCorrections(db)) {
    await duckdb.run(`UPDATE ${table} SET currency = ${literal(right)}, amount = ${shifted("amount", shift)}
      WHERE currency = ${literal(wrong)}`);
  }
}

/**
 * Refuses to run while earlier payouts have a mistyped code, because their unit differs from this
 * run's.
 */
export async function checkCurrenciesCorrected({
  db,
  config,
}: Pick<RunContext, "db" | "config">): Promise<void> {
  const paidIn = await db.selectFrom("payouts").select("currency").distinct().execute();
  for (const { currency } of paidIn) {
    if (isCurrency(currency) || likelyCurrency(currency) !== config.currency) continue;
    throw new SurgegateError(
      "bad_currency",
      `earlier runs paid out in ${currency}, which is not an ISO 4217 code, so a run could pay ` +
        `wrong amounts. Run ${correctionCommand(currency, config.currency)} first.`,
    );
  }
}
