// Reads a CSV file by a source's mapping. Fixed-width files and query results come this way too.
import { rm } from "node:fs/promises";
import { showMoney } from "../../../contracts/money.ts";
import { type DuckDb, parquet } from "../../duckdb.ts";
import { sumOf, type Sums } from "../../money.ts";
import { parseAmount } from "../amounts.ts";
import { atLine, ReadError } from "../read-error.ts";
import type { Origin, ReadFile } from "../rows.ts";
import { TOTALS_LABELS } from "./footer.ts";
import { fieldColumns, type Mapping, requiredHeaders } from "./mapping.ts";
import { cellRefusal, defineCellParsers } from "./cell-sql.ts";
import { csvRefusal, openTable } from "./table.ts";
import { type MappedTable, rowsSql } from "./to-rows.ts";

export interface CsvOptions {
  format: string;
  encoding: string;
  totalsRow?: string;
  /** For a processor's report: gives the SQL of the values that a mapping cannot express. */
  reportValues?: (mapped: MappedTable) => Record<string, string>;
  lineShift?: number;
}

export interface ReadTable extends ReadFile {
  /** The sum of every amount, whatever its sign. */
  volume: number;
}

interface CurrencyFigures {
  currency: string;
  records: number;
  credits: number;
  debits: number;
  fees: number;
  total: number;
  volume: number;
  /** The number of sales with a positive fee, and with a negative one. */
  positiveFees: number;
  negativeFees: number;
  refundsWithNegativeFee: number;
}

function figuresOf(duckdb: DuckDb, rows: string): Promise<CurrencyFigures[]> {
  const sum = (of: string, where = "true"): string => `coalesce(sum(${of}) FILTER (${where}), 0)`;
  return duckdb.all<CurrencyFigures>(`
    SELECT currency, count(*) AS records,
      ${sum("amount", "status = 'completed' AND amount > 0")} AS credits,
      ${sum("-amount", "status = 'completed' AND amount < 0")} AS debits,
      ${sum("fee", "status = 'completed'")} AS fees,
      ${sum("amount")} AS total, ${sum("abs(amount)")} AS volume,
      count(*) FILTER (fee > 0 AND amount > 0) AS positiveFees,
      count(*) FILTER (fee < 0 AND amount > 0) AS negativeFees,
      count(*) FILTER (fee < 0 AND amount <= 0) AS refundsWithNegativeFee
    FROM ${parquet([rows])} GROUP BY currency ORDER BY currency`);
}

/**
 * Files differ on whether a charged fee is positive or negative, so the sign that most sales' fees
 * have means charged, and the opposite sign means returned. In a file with no such fee, every fee is
 * charged. Returns the SQL that makes a charged fee positive, or undefined if it already is.
 */
function feeCorrection(figures: CurrencyFigures[]): string | undefined {
  const positive = sumOf(figures.map((it) => it.positiveFees));
  const negative = sumOf(figures.map((it) => it.negativeFees));
  if (negative > positive) return "-fee";
  const needsAbs = positive === 0 && figures.some((it) => it.refundsWithNegativeFee > 0);
  return needsAbs ? "abs(fee)" : undefined;
}

function checkTotalsRow(mapped: MappedTable, figures: CurrencyFigures[]): ReadError[] {
  const { table, columns, mapping, origin } = mapped;
  if (table.totals === undefined || mapped.reportValues !== undefined) return [];
  const { line, cells } = table.totals;
  const currency = figures[0]?.currency ?? mapping.currency ?? origin.currency;
  const decimals = mapping.amountsIn === "minor" ? 0 : undefined;
  const style = { currency, decimals, decimalMark: mapping.decimalMark };
  const read = (indexes: number[] = []): number =>
    sumOf(indexes.map((index) => atLine(line, () => parseAmount(cells[index] || "0", style))));

  const stated = read(columns.amount) + read(columns.credit) - Math.abs(read(columns.debit));
  const total = sumOf(figures.map((it) => it.total));
  if (stated === total || stated === sumOf(figures.map((it) => it.volume))) return [];
  const [statedMoney, found] = [stated, total].map((amount) => showMoney(amount, currency));
  return [
    new ReadError(`the totals row says ${statedMoney}, but the rows add up to ${found}`, line),
  ];
}

export async function readCsv(
  duckdb: DuckDb,
  path: string,
  mapping: Mapping,
  origin: Origin,
  options: CsvOptions,
): Promise<ReadTable> {
  const { format, encoding, totalsRow, lineShift } = options;
  const totalsLabels = totalsRow === undefined ? TOTALS_LABELS : [totalsRow];
  const required = requiredHeaders(mapping);
  const table = await openTable(duckdb, path, { encoding, required, totalsLabels, lineShift });
  if (totalsRow !== undefined && table.totals === undefined) {
    throw new ReadError(`the file is cut off: its last row is not "${totalsRow}"`, table.lastLine);
  }

  const mapped: MappedTable = { table, mapping, columns: fieldColumns(table, mapping), origin };
  mapped.reportValues = options.reportValues?.(mapped);
  await defineCellParsers(duckdb);
  let rows = await duckdb.save("rows", rowsSql(mapped, format)).catch((error: unknown) => {
    throw cellRefusal(error) ?? csvRefusal(error, table) ?? error;
  });
  await rm(table.file);

  let figures = await figuresOf(duckdb, rows);
  const fee = mapped.reportValues === undefined ? feeCorrection(figures) : undefined;
  if (fee !== undefined) {
    rows = await duckdb.save("rows", `SELECT * REPLACE (${fee} AS fee) FROM ${parquet([rows])}`);
    figures = await figuresOf(duckdb, rows);
  }
  const sums = (name: "credits" | "debits" | "fees"): Sums =>
    Object.fromEntries(figures.filter((it) => it[name] !== 0).map((it) => [it.currency, it[name]]));
  return {
    format,
    rows,
    records: sumOf(figures.map((it) => it.records)),
    credits: sums("credits"),
    debits: sums("debits"),
    fees: sums("fees"),
    total: sumOf(figures.map((it) => it.total)),
    volume: sumOf(figures.map((it) => it.volume)),
    failures: checkTotalsRow(mapped, figures),
    hasTrailer: table.totals !== undefined,
    days: [],
    statements: [],
  };
}
