// Reads a payment processor's report. It is a mapped table with built-in headers, in which the type
// of each row decides what its cells mean.
import type { SourceOf } from "../../../contracts/config/reconcile-sources.ts";
import { showMoney } from "../../../contracts/money.ts";
import { type DuckDb, literal, parquet } from "../../duckdb.ts";
import { amountSql, idSql, plainWord, positionSql, timestampSql } from "../mapped/cell-sql.ts";
import { readCsv } from "../mapped/csv.ts";
import { columnOf, type Headers, type Mapping } from "../mapped/mapping.ts";
import type { MappedTable } from "../mapped/to-rows.ts";
import { ReadError } from "../read-error.ts";
import type { Origin, ReadFile } from "../rows.ts";
import { batchAccountsIn, checkBatchAccounts } from "./batch-accounts.ts";

type ReportSource = SourceOf<"stripe" | "adyen">;

/** Gives the SQL that reads the cell under a header. A column that the file lacks gives NULL. */
export interface Cells {
  text: (header: string) => string;
  id: (header: string) => string;
  money: (header: string) => string;
}

/** The SQL for each part of a report's row. */
export interface ReportRow {
  /** The payment that the row is about, by the id that the platform most likely has. */
  payment: string;
  otherPaymentId: string;
  /** The id of the refund, dispute or adjustment itself. */
  ownId: string;
  /** The merchant account, if the processor numbers each account's batches separately. */
  account?: string;
  description: string;
  gross: string;
  net: string;
}

export interface Report {
  /** The columns that a file must have, each under the first of its headers. */
  headers: Headers;
  /**
   * The row types of each kind. A `reversal` gives back money that a refund or dispute took. A type
   * that is not listed is an adjustment, unless its row names a payment.
   */
  types: Record<"sale" | "refund" | "reversal" | "payout" | "adjustment", string[]>;
  /** The zone of times that give none, if the format has one. */
  timeZone?: string;
  row: (cells: Cells) => ReportRow;
}

export function reportMapping(report: Report, source: ReportSource): Mapping {
  const unused = { defaults: {}, statuses: {}, kinds: {}, itemRows: false };
  // A report may have further columns whose headers happen to be the names of fields.
  const columns = { status: [], time: [], entryId: [], refundOf: [], ...source.columns };
  const timeZone = source.timeZone ?? report.timeZone;
  return {
    ...unused,
    ...source,
    amountsIn: "major",
    timeZone,
    columns,
    builtIn: { required: report.headers },
  };
}

/** Fills in the source's `batchName`. It gives NULL for a row that is in no batch. */
function batchNameSql(template: string, number: string, account: string): string {
  const parts = template.split(/(\{account\}|\{number\})/).map((part) => {
    if (part === "{number}") return number;
    if (part !== "{account}") return literal(part);
    return `coalesce(${account}, refuse(line, 'the row has no Merchant Account for batchName'))`;
  });
  return `CASE WHEN ${number} IS NOT NULL THEN concat(${parts.join(", ")}) END`;
}

function reportValues(
  report: Report,
  source: ReportSource,
  mapped: MappedTable,
): Record<string, string> {
  const { table, mapping, columns } = mapped;
  const byHeader = (read: (cell: string) => string) => (header: string) => {
    const index = columnOf(table, [header]);
    return index === undefined ? "NULL" : read(`c${index}`);
  };
  const row = report.row({
    text: byHeader((cell) => `nullif(trim(${cell}), '')`),
    id: byHeader(idSql),
    money: byHeader((cell) => amountSql(cell, mapping)),
  });

  const type = `trim(c${columns.kind?.[0]})`;
  const kinds = Object.entries(report.types).map(([kind, types]) => {
    return `WHEN ${positionSql(type, types.map(plainWord))} IS NOT NULL THEN ${literal(kind)}`;
  });
  // Processors add types. One that moves a payment's money must reach a person, as a dispute does.
  const kind = `CASE WHEN ${type} = '' THEN refuse(line, 'the row has no type')
    ${kinds.join(" ")}
    WHEN ${row.payment} IS NULL OR coalesce(${row.gross}, 0) = 0 THEN 'adjustment'
    WHEN ${row.gross} < 0 THEN 'refund' ELSE 'reversal' END`;
  const chosenId = mapping.columns.transactionSn && columns.transactionSn?.[0];
  const payment =
    chosenId === undefined ? row.payment : `coalesce(${idSql(`c${chosenId}`)}, ${row.payment})`;
  const number = columns.batch === undefined ? "NULL" : idSql(`c${columns.batch[0]}`);
  const account = row.account ?? "NULL";
  const batch = batchNameSql(source.batchName, number, account);
  const ownId = `coalesce(${row.ownId}, concat_ws(' ', ${type}, ${payment}, c${columns.paidAt?.[0]}))`;
  // A column whose header says UTC is in UTC, whichever zone the report was asked for in.
  const isUtc = table.headers[columns.paidAt?.[0] ?? -1]?.endsWith("utc") === true;
  return {
    ...(isUtc && { stamp: timestampSql(`c${columns.paidAt?.[0]}`, "'UTC'", "UTC", mapping) }),
    kind,
    batch: `CASE WHEN kept THEN ${batch} END`,
    batch_account: account,
    sn: `CASE ${kind} WHEN 'sale' THEN coalesce(${payment}, ${ownId})
      WHEN 'adjustment' THEN concat_ws(' ', ${type}, ${row.ownId}, 'in ' || ${batch})
      ELSE ${ownId} END`,
    refund_of: `if(${kind} = 'refund', ${payment}, NULL)`,
    bank_reference: `if(list_contains(['sale', 'refund'], ${kind}), ${row.otherPaymentId}, NULL)`,
    note: `left(concat_ws(' ', ${type}, ${payment}, ${row.description}), 255)`,
    // A row that is in no payout yet is money that the processor still holds.
    status: columns.batch ? `if(${number} IS NULL, 'pending', 'completed')` : "'completed'",
    written: row.gross,
    credit: "NULL",
    debit: "NULL",
    fee: `${row.gross} - ${row.net}`,
  };
}

interface Payout {
  batch: string;
  currency: string;
  paidOut: number;
  net: number;
  line: number;
}

/** Where a report lists a batch's payout, the batch's other rows must add up to it. */
async function checkPayouts(duckdb: DuckDb, rows: string, report: Report): Promise<ReadError[]> {
  const types = report.types.payout.map(plainWord);
  const isPayout = `${positionSql("split_part(note, ' ', 1)", types)} IS NOT NULL`;
  const payouts = await duckdb.all<Payout>(`
    SELECT batch, currency, max(line) FILTER (status = 'ignored') AS line,
      sum(fee - amount) FILTER (status = 'ignored') AS paidOut,
      coalesce(sum(amount - fee) FILTER (status = 'completed'), 0) AS net
    FROM ${parquet([rows])}
    WHERE batch IS NOT NULL AND CASE WHEN status = 'ignored' THEN ${isPayout} ELSE true END
    GROUP BY batch, currency HAVING paidOut <> net ORDER BY line LIMIT 10`);
  return payouts.map(({ batch, currency, paidOut, net, line }) => {
    const [stated, found] = [paidOut, net].map((amount) => showMoney(amount, currency));
    return new ReadError(`batch ${batch} pays out ${stated}, but its rows give ${found}`, line);
  });
}

export async function readReport(
  duckdb: DuckDb,
  path: string,
  report: Report,
  source: ReportSource,
  origin: Origin,
): Promise<ReadFile> {
  const read = await readCsv(duckdb, path, reportMapping(report, source), origin, {
    ...source,
    reportValues: (mapped) => reportValues(report, source, mapped),
  });
  const batchAccounts = await batchAccountsIn(duckdb, read.rows);
  const failures = checkBatchAccounts(batchAccounts);
  // A filter may leave out some of a batch's rows.
  if (Object.keys(source.only).length === 0) {
    failures.push(...(await checkPayouts(duckdb, read.rows, report)));
  }
  return { ...read, batchAccounts, failures };
}
