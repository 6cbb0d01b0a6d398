// Writes a Zengin type 21 (bulk transfer) file, which tells a Japanese bank to pay merchants.
import holidayJp from "@holiday-jp/holiday_jp";
import iconv from "iconv-lite";
import { bankName } from "../../contracts/bank-names.ts";
import type { ReconcileConfig } from "../../contracts/config/reconcile.ts";
import { invariant } from "../../contracts/errors.ts";
import { addDays, type Day } from "../days.ts";
import { sumOf } from "../money.ts";
import { type Account, ACCOUNT_TYPES } from "./accounts.ts";

export type Payer = NonNullable<ReconcileConfig["payouts"]["zengin"]>;

export interface Transfer {
  account: Account;
  amount: number;
}

const RECORD_BYTES = 120;
const MAX_LINE_YEN = 9_999_999_999;
const MAX_BATCH_YEN = 999_999_999_999;
const MAX_BATCH_LINES = 999_999;

/** Banks close at weekends, on national holidays, and from 31 December to 3 January. */
export function nextBankDay(after: Day): Day {
  const day = addDays(after, 1);
  const isWeekend = [0, 6].includes(new Date(day).getUTCDay());
  const isClosed = isWeekend || /-(12-31|01-0[123])$/.test(day) || day in holidayJp.holidays;
  return isClosed ? nextBankDay(day) : day;
}

const digits = (value: number, width: number): string => String(value).padStart(width, "0");
const NO_NAME = " ".repeat(15);

function splitLarge({ account, amount }: Transfer): Transfer[] {
  return Array.from({ length: Math.ceil(amount / MAX_LINE_YEN) }, (_, index) => ({
    account,
    amount: Math.min(MAX_LINE_YEN, amount - index * MAX_LINE_YEN),
  }));
}

function inBatches(lines: Transfer[]): Transfer[][] {
  const batches: Transfer[][] = [];
  let [batch, total] = [[] as Transfer[], Infinity];
  for (const line of lines) {
    if (total + line.amount > MAX_BATCH_YEN || batch.length === MAX_BATCH_LINES) {
      [batch, total] = [[], 0];
      batches.push(batch);
    }
    batch.push(line);
    total += line.amount;
  }
  return batches;
}

function headerRecord(payer: Payer, day: Day): string {
  const name = bankName(payer.clientName, 40);
  invariant(name !== undefined, "the config has a clientName that no bank takes");
  const client = payer.clientCode + name.padEnd(40);
  const branch = payer.bank + NO_NAME + payer.branch + NO_NAME;
  const account = `${ACCOUNT_TYPES.get(payer.accountType)}${payer.account}`;
  return `1210${client}${day.slice(5, 7)}${day.slice(8)}${branch}${account}`;
}

function dataRecord({ account, amount }: Transfer, reference: string): string {
  const branch = `${account.bank}${NO_NAME}${account.branch}${NO_NAME}0000`;
  const payee = account.type + account.number + account.holder.padEnd(30);
  // The codes mean: 0, neither a new nor a changed payee; 7, by wire; Y, the reference is EDI text.
  return `2${branch}${payee}${digits(amount, 10)}0${reference.padEnd(20)}7Y`;
}

/** `reference` appears on the merchant's statement: up to 20 capitals and digits. */
export function transferFile(
  payer: Payer,
  day: Day,
  reference: string,
  transfers: Transfer[],
): Buffer {
  const batches = inBatches(transfers.flatMap(splitLarge)).flatMap((lines) => [
    headerRecord(payer, day),
    ...lines.map((line) => dataRecord(line, reference)),
    `8${digits(lines.length, 6)}${digits(sumOf(lines.map((line) => line.amount)), 12)}`,
  ]);
  const records = [...batches, "9"];
  const text = records.map((record) => `${record.padEnd(RECORD_BYTES)}\r\n`).join("");
  const bytes = iconv.encode(text, "shift_jis");
  const isExact = bytes.length === records.length * (RECORD_BYTES + 2) && !bytes.includes("?");
  invariant(isExact, "a transfer record is not 120 bytes of JIS");
  return bytes;
}
