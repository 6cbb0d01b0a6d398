// The columns that the records of every side have in the lake.
import type { Side } from "../../contracts/config/reconcile-sources.ts";
import type { Day } from "../days.ts";
import { literal } from "../duckdb.ts";
import type { Sums } from "../money.ts";
import type { ReadError } from "./read-error.ts";

export const ROW_COLUMNS = {
  side: "VARCHAR",
  /** The source and its format. One movement may be in two feeds, and counts once. */
  feed: "VARCHAR",
  file_no: "INTEGER",
  line: "INTEGER",
  /** The record's id, which is unique in the lake and higher for a later row or file. */
  place: "BIGINT",
  /** A transaction's id. For the bank, its reference; for a journal with no ids, the serial. */
  id: "VARCHAR",
  /** `merchant#number`: the till's own number for a sale. */
  serial: "VARCHAR",
  /** On the platform, what the bank calls a payment. In a processor's report, its second id. */
  bank_reference: "VARCHAR",
  /** The deposit that will carry this payment's money. */
  batch: "VARCHAR",
  /** The merchant account at a processor that the batch belongs to. */
  batch_account: "VARCHAR",
  /** The bank's own number for a line, which tells equal movements apart. */
  entry: "VARCHAR",
  account: "VARCHAR",
  merchant: "VARCHAR",
  user_id: "VARCHAR",
  method: "VARCHAR",
  /** Before fees. Negative for a refund, or for money that left the account. */
  amount: "BIGINT",
  fee: "BIGINT",
  currency: "VARCHAR",
  day: "DATE",
  second_of_day: "INTEGER",
  /** completed, pending, failed, or ignored by the source's own filter. */
  status: "VARCHAR",
  campaign: "VARCHAR",
  /** The reward that the checkout was told had been granted. */
  promised: "BIGINT",
  note: "VARCHAR",
  /** A refund's own id, where its file gives one. Its `id` is then its sale's. */
  refund_id: "VARCHAR",
  /** A processor's own fee, reserve or correction, which changes a deposit and no payment. */
  is_adjustment: "BOOLEAN",
  /** The fee is the difference between a processor's gross and net, so its sign is certain. */
  is_fee_final: "BOOLEAN",
  /** The account, day, currency and sum of the camt entry that this line comes from. */
  booking: "VARCHAR",
  /** The line is a whole camt entry whose payments the file does not list. */
  is_lump: "BOOLEAN",
  /** The id of the camt.054 that lists this line, or that a lump names as holding its details. */
  message: "VARCHAR",
} as const;

export type RowColumn = keyof typeof ROW_COLUMNS;

/** A select list in the lake's shape. A column with no expression is NULL. */
export function selectRows(expressions: Partial<Record<RowColumn, string>>): string {
  return Object.entries(ROW_COLUMNS)
    .map(
      ([name, type]) => `CAST(${expressions[name as RowColumn] ?? "NULL"} AS ${type}) AS ${name}`,
    )
    .join(", ");
}

/** What the rows of one file share. */
export interface Origin {
  source: string;
  fileNo: number;
  /** The time zone of `reconcile.timeZone`, which may differ from the file's. */
  timeZone: string;
  currency: string;
  /** Dates with no year or era are taken to be near this day. */
  near: Day;
  /** The merchant that the file's name gives. */
  merchant?: string;
}

export function originColumns(
  origin: Origin,
  side: Side,
  format: string,
  rowNumber: string,
): Partial<Record<RowColumn, string>> {
  return {
    side: literal(side),
    feed: literal(`${origin.source} ${format}`),
    file_no: literal(origin.fileNo),
    place: `${origin.fileNo * 2 ** 32} + ${rowNumber}`,
  };
}

/** An account's balances around some days. */
export interface Statement {
  account: string;
  currency: string;
  firstDay: Day;
  lastDay: Day;
  opening: number;
  closing: number;
  /** It starts or ends in the middle of a day, as a page or an intraday report does. */
  isInterim?: boolean;
}

/** One page of a statement that a bank has split. */
export interface Page {
  /** Two pages belong to one statement if they share any of these. */
  keys: string[];
  number: number;
  isLast: boolean;
  /** The days that the statement reports whole once all of its pages have arrived. */
  days: Day[];
}

/** A batch, and the merchant account at a processor that it belongs to. */
export interface BatchAccount {
  batch: string;
  account: string;
}

/** The figures of a file that could be read. */
export interface Figures {
  format: string;
  records: number;
  credits: Sums;
  debits: Sums;
  fees: Sums;
  /** The file's own control totals and balance checks that failed. */
  failures: ReadError[];
}

export interface ReadFile extends Figures {
  /** Its rows, as Parquet in the scratch folder. */
  rows: string;
  /** The sum of every amount, refunds being negative. */
  total: number;
  /** True if the file ends in its own control totals, which shows that it was not cut off. */
  hasTrailer: boolean;
  /** Days that it says it reports on, with or without rows. */
  days: Day[];
  /** Set by a format that can report part of a day: the days that this file reports whole. */
  wholeDays?: Day[];
  pages?: Page[];
  batchAccounts?: BatchAccount[];
  statements: Statement[];
}
