// The four Zengin layouts. Offsets count bytes from 0.
import { calendarDay, type Day } from "../../days.ts";
import { sumOf } from "../../money.ts";
import type { FixedRecord } from "../fixed-width-records.ts";
import { quoted } from "../read-error.ts";
import type { Statement } from "../rows.ts";
import { ERA_YEAR_ZERO } from "../times/times.ts";
import type { BankLine } from "./bank-file.ts";

export interface ZenginOptions {
  near: Day;
  layout?: "A" | "B";
}

/** A header, its data records and their trailer. */
export interface Batch {
  header: FixedRecord;
  data: FixedRecord[];
  trailer: FixedRecord;
}

/**
 * A control total in the trailer, and the values that it may have. Banks count in different ways.
 */
type Control = [what: string, offset: number, width: number, ...counted: number[]];

export interface ReadBatch {
  lines: BankLine[];
  days: Day[];
  controls: Control[];
  statement?: Statement;
}

function nearest(record: FixedRecord, digits: string, days: (Day | undefined)[], near: Day): Day {
  const distance = (day: Day): number => Math.abs(Date.parse(day) - Date.parse(near));
  const [day] = days.filter((it) => it !== undefined).sort((a, b) => distance(a) - distance(b));
  if (day === undefined || /\D/.test(digits)) {
    throw record.refuse(`${quoted(digits)} is not a date`);
  }
  return day;
}

/**
 * `YYMMDD` may count from Reiwa, from Heisei or from 2000, so the date nearest to `near` is taken.
 */
function eraDay(record: FixedRecord, offset: number, near: Day): Day {
  const digits = record.text(offset, 6);
  const [year = 0, month = 0, date = 0] = digits.match(/../g)?.map(Number) ?? [];
  const yearsZero = [ERA_YEAR_ZERO.reiwa, ERA_YEAR_ZERO.heisei, 2000];
  const days = yearsZero.map((zero) => calendarDay(zero + year, month, date));
  return nearest(record, digits, days, near);
}

function monthDay(record: FixedRecord, offset: number, near: Day): Day {
  const digits = record.text(offset, 4);
  const [month = 0, date = 0] = digits.match(/../g)?.map(Number) ?? [];
  const years = [0, -1, 1, -2, 2].map((shift) => Number(near.slice(0, 4)) + shift);
  const days = years.map((year) => calendarDay(year, month, date));
  return nearest(record, digits, days, near);
}

// Types 01 and 03 pad the same account number to different widths.
function accountOf(header: FixedRecord, bank: number, branch: number, number: string): string {
  return `${header.text(bank, 4)}-${header.text(branch, 3)}-${number.slice(-7)}`;
}

function lineOf(
  record: FixedRecord,
  fields: Pick<BankLine, "texts" | "account" | "amount" | "day"> & Partial<BankLine>,
): BankLine {
  const texts = fields.texts.filter((text) => !/^0*$/.test(text));
  return { line: record.line, entry: "", currency: "JPY", status: "completed", ...fields, texts };
}

const totalOf = (lines: BankLine[]): number => sumOf(lines.map((it) => Math.abs(it.amount)));

/** A count at `offset`, and a total right after it. Each may cover any one of the groups. */
function countAndTotal(
  what: string,
  offset: number,
  totalWidth: number,
  ...groups: BankLine[][]
): Control[] {
  return [
    [`count of ${what}`, offset, 6, ...groups.map((lines) => lines.length)],
    [`total of ${what}`, offset + 6, totalWidth, ...groups.map(totalOf)],
  ];
}

function readTransfers({ header, data }: Batch, { near }: ZenginOptions): ReadBatch {
  const account = accountOf(header, 58, 77, header.text(96, 7));
  const day = monthDay(header, 54, near);
  const lines = data.map((record) => {
    const amount = 0 - record.number(80, 10, "the amount");
    const texts = [record.text(91, 20), record.text(50, 30)];
    return lineOf(record, { texts, account, amount, day });
  });
  return { lines, days: [day], controls: countAndTotal("transfers", 1, 12, lines) };
}

function readDirectDebits({ header, data, trailer }: Batch, { near }: ZenginOptions): ReadBatch {
  const account = accountOf(header, 58, 77, header.text(96, 7));
  const day = monthDay(header, 54, near);
  const isRequest = data.length > 0 && /^[0 ]*$/.test(trailer.text(19, 36));
  const lines = data.map((record) => {
    const amount = record.number(80, 10, "the amount");
    const result = record.number(111, 1, "the result code") === 0 ? "completed" : "failed";
    const texts = [record.text(91, 20), record.text(50, 30)];
    return lineOf(record, { texts, account, amount, day, status: isRequest ? "pending" : result });
  });
  const failed = lines.filter((line) => line.status === "failed");
  const collected = lines.filter((line) => line.status !== "failed");
  const asResult = isRequest ? " (this is a request to the bank, not its result)" : "";
  const controls = [
    ...countAndTotal("debits", 1, 12, lines),
    ...countAndTotal(`collected debits${asResult}`, 19, 12, collected),
    ...countAndTotal("failed debits", 37, 12, failed),
  ];
  return { lines, days: [day], controls };
}

function readNotices({ header, data }: Batch, { near, layout }: ZenginOptions): ReadBatch {
  const account = accountOf(header, 22, 41, header.text(60, 7));
  const lines = data.map((record) => {
    // Layout B has two long amounts, or nothing, where A has its EDI text and filler.
    const isB = layout === undefined ? /^(\d{24})?$/.test(record.text(128, 24)) : layout === "B";
    const short = record.number(19, 10, "the amount");
    const size = short === 0 && isB ? record.number(128, 12, "the amount") : short;
    return lineOf(record, {
      texts: [record.text(isB ? 152 : 128, 20), record.text(39, 10), record.text(49, 48)],
      account,
      entry: record.text(1, 6),
      amount: record.text(127, 1) === "1" ? -size : size,
      day: eraDay(record, 7, near),
    });
  });
  const cancelled = lines.filter((line) => line.amount < 0);
  const notCancelled = lines.filter((line) => line.amount >= 0);
  const controls = [
    ...countAndTotal("notices", 1, 12, lines, notCancelled),
    ...countAndTotal("cancellations", 19, 12, cancelled),
  ];
  return { lines, days: [eraDay(header, 10, near), eraDay(header, 16, near)], controls };
}

function balanceOf(record: FixedRecord, signOffset: number, offset: number): number | undefined {
  const size = record.optionalNumber(offset, 14, "the balance");
  return size !== undefined && record.text(signOffset, 1) === "2" ? 0 - size : size;
}

/** A correction may count in its own direction, not at all, or against the line that it corrects. */
function directionControls(
  what: string,
  offset: number,
  own: OneDirection,
  other: OneDirection,
): Control[] {
  const groups = [[...own.plain, ...own.corrections], own.plain];
  const [count, total] = countAndTotal(what, offset, 13, ...groups) as [Control, Control];
  return [
    [...count, own.plain.length - other.corrections.length],
    [...total, totalOf(own.plain) - totalOf(other.corrections)],
  ];
}

interface OneDirection {
  plain: BankLine[];
  corrections: BankLine[];
}

function readStatement({ header, data, trailer }: Batch, { near }: ZenginOptions): ReadBatch {
  if (/[567]/.test(header.text(62, 1))) {
    throw header.refuse("this is a term deposit's statement, which has another layout");
  }
  const account = accountOf(header, 22, 41, header.text(63, 10));
  const credits: OneDirection = { plain: [], corrections: [] };
  const debits: OneDirection = { plain: [], corrections: [] };
  const lines = data.map((record) => {
    const direction = record.text(21, 1);
    if (!/[12]/.test(direction)) throw record.refuse("the direction (byte 21) is not 1 or 2");
    const size = record.number(24, 12, "the amount");
    const line = lineOf(record, {
      texts: [record.text(179, 20), record.text(71, 10), record.text(81, 48), record.text(159, 20)],
      account,
      entry: record.text(1, 8),
      amount: direction === "1" ? size : 0 - size,
      day: eraDay(record, 9, near),
    });
    const oneDirection = direction === "1" ? credits : debits;
    oneDirection[record.text(22, 2) === "19" ? "corrections" : "plain"].push(line);
    return line;
  });
  const controls: Control[] = [
    ...directionControls("credits", 1, credits, debits),
    ...directionControls("debits", 20, debits, credits),
    ["count of data records", 54, 7, lines.length],
  ];
  const firstDay = eraDay(header, 10, near);
  const lastDay = eraDay(header, 16, near);
  const opening = balanceOf(header, 113, 115);
  const closing = balanceOf(trailer, 39, 40);
  const batch = { lines, days: [firstDay, lastDay], controls };
  if (opening === undefined || closing === undefined) return batch;
  return { ...batch, statement: { account, currency: "JPY", firstDay, lastDay, opening, closing } };
}

interface ZenginType {
  recordLength: number;
  read(batch: Batch, options: ZenginOptions): ReadBatch;
}

export const ZENGIN_TYPES: Record<string, ZenginType> = {
  "01": { recordLength: 200, read: readNotices },
  "03": { recordLength: 200, read: readStatement },
  "21": { recordLength: 120, read: readTransfers },
  "91": { recordLength: 120, read: readDirectDebits },
};
