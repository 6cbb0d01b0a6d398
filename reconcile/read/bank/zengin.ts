// A Zengin file: batches of a header, data records and a trailer, then an end record.
import { isUtf8 } from "node:buffer";
import iconv from "iconv-lite";
import { sumOf } from "../../money.ts";
import { type FixedRecord, splitRecords } from "../fixed-width-records.ts";
import { quoted, ReadError } from "../read-error.ts";
import { addStatement, type BankFile, countMovement, emptyBankFile } from "./bank-file.ts";
import { type Batch, ZENGIN_TYPES, type ZenginOptions } from "./zengin-types.ts";

const HEADER = /^(?:\xef\xbb\xbf)?\s*1(\d\d)[01 ][\d ]{10}/;
const EBCDIC_HEADER = /^\xf1[\xf0-\xf9]{3}/;
/** More than the largest file holds at the shortest record length, 120 bytes. */
const MAX_RECORDS = 2_500_000;
const CHUNK_BYTES = 1 << 20;

const startOf = (bytes: Buffer): string => bytes.toString("latin1", 0, 256);

export function looksLikeZengin(bytes: Buffer): boolean {
  return HEADER.test(startOf(bytes)) || EBCDIC_HEADER.test(startOf(bytes));
}

// An editor that saves as UTF-8 gives each kana three bytes, which shifts every field after it.
function asShiftJis(bytes: Buffer): Buffer {
  return isUtf8(bytes) ? iconv.encode(new TextDecoder().decode(bytes), "shift_jis") : bytes;
}

/** Lines may have lost their padding, so a file's size alone does not limit their number. */
async function readRecords(bytes: Buffer, recordLength: number): Promise<FixedRecord[]> {
  const chunks = Array.from({ length: Math.ceil(bytes.length / CHUNK_BYTES) }, (_, index) =>
    bytes.subarray(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES),
  );
  const records: FixedRecord[] = [];
  for await (const page of splitRecords(chunks, recordLength, "shift_jis")) {
    for (const record of page) records.push(record);
    if (records.length > MAX_RECORDS) {
      const most = MAX_RECORDS.toLocaleString("en");
      throw new ReadError(`a zengin file may have up to ${most} records; split it`);
    }
  }
  return records;
}

function groupBatches(records: FixedRecord[], type: string): Batch[] {
  const batches: Batch[] = [];
  let open: Omit<Batch, "trailer"> | undefined;
  let ended = false;
  for (const record of records) {
    const kind = record.bytes[0] ?? "";
    if (kind === "1" && open === undefined) {
      if (record.text(1, 2) !== type) throw record.refuse(`this header is not of type ${type}`);
      open = { header: record, data: [] };
    } else if (kind === "2" && open !== undefined) {
      open.data.push(record);
    } else if (kind === "8" && open !== undefined) {
      batches.push({ ...open, trailer: record });
      open = undefined;
    } else if (kind !== "9" || open !== undefined) {
      const expected = open === undefined ? "a header or the end" : "data or a trailer";
      throw record.refuse(`expected ${expected}, but the record starts with ${quoted(kind)}`);
    }
    ended = kind === "9";
  }
  if (ended) return batches;
  const missing = open === undefined ? "end record" : "trailer";
  throw new ReadError(`the file is cut off: it has no ${missing}`, records.at(-1)?.line);
}

/** Only a type 03 end record has figures: the file's records and accounts. */
function checkEnd(file: BankFile, records: FixedRecord[], accounts: number): void {
  const ends = records.filter((record) => record.bytes.startsWith("9"));
  const stated = (offset: number, width: number): number =>
    sumOf(ends.map((end) => end.optionalNumber(offset, width, "the end record's count") ?? 0));
  const [statedRecords, statedAccounts] = [stated(1, 10), stated(11, 5)];
  const recordCounts = [0, records.length, records.length - ends.length, file.records];
  if (recordCounts.includes(statedRecords) && statedAccounts <= accounts) return;
  const cause =
    `the end record counts ${statedRecords} records and ${statedAccounts} accounts, ` +
    `but there are ${records.length} and ${accounts}`;
  file.failures.push(new ReadError(cause, ends.at(-1)?.line));
}

export async function readZengin(bytes: Buffer, options: ZenginOptions): Promise<BankFile> {
  if (EBCDIC_HEADER.test(startOf(bytes))) {
    throw new ReadError("the file is in EBCDIC; ask the bank for the JIS code set", 1);
  }
  const [, type] = HEADER.exec(startOf(bytes)) ?? [];
  if (type === undefined) throw new ReadError("the file does not start with a Zengin header", 1);
  const layout = ZENGIN_TYPES[type];
  if (layout === undefined) {
    throw new ReadError(`Zengin type ${type} is not read; types 01, 03, 21 and 91 are`, 1);
  }

  const records = await readRecords(asShiftJis(bytes), layout.recordLength);
  const batches = groupBatches(records, type);
  const file = emptyBankFile(`zengin-${type}`);
  for (const batch of batches) {
    const { lines, days, controls, statement } = layout.read(batch, options);
    for (const [what, offset, width, ...counted] of controls) {
      const stated = batch.trailer.optionalNumber(offset, width, `the ${what}`) ?? 0;
      if (counted.includes(stated)) continue;
      const cause = `the trailer's ${what} is ${stated}, but the records give ${counted[0]}`;
      file.failures.push(batch.trailer.refuse(cause));
    }
    for (const line of lines) {
      file.lines.push(line);
      if (line.status === "completed") countMovement(file, line.currency, line.amount);
    }
    const moved = sumOf(lines.map((line) => line.amount));
    if (statement !== undefined) addStatement(file, statement, moved, batch.trailer.line);
    file.records += lines.length;
    file.days.push(...days);
  }
  if (type === "03") checkEnd(file, records, batches.length);
  return file;
}
