// Synthetic Zengin files, built from the published layouts. No bank issued them.
import iconv from "iconv-lite";

export interface Movement {
  reference: string;
  /** Negative for a debit, or a cancelled notice. */
  amount: number;
}

type Fields = Record<number, string>;

const digits = (value: number, width: number): string =>
  String(Math.abs(value)).padStart(width, "0");
const total = (movements: Movement[]): number => movements.reduce((sum, it) => sum + it.amount, 0);

const tally = (movements: Movement[], width: number): string =>
  digits(movements.length, 6) + digits(total(movements), width);

function reiwa(day: string): string {
  return digits(Number(day.slice(0, 4)) - 2018, 2) + day.slice(5, 7) + day.slice(8);
}

/** Each record is its fields by offset. */
function file(length: number, records: Fields[]): Buffer {
  const lines = records.map((fields) => {
    const place = (line: string, [offset, text]: [string, string]): string =>
      line.padEnd(Number(offset)) + text;
    return `${Object.entries(fields).reduce(place, "").padEnd(length)}\r\n`;
  });
  return iconv.encode(lines.join(""), "shift_jis");
}

/** Type 01, layout A. */
export function transferNotices(day: string, movements: Movement[]): Buffer {
  const date = reiwa(day);
  const data = movements.map(({ reference, amount }, index) => ({
    0: `2${digits(index + 1, 6)}${date}${date}${digits(amount, 10)}${digits(0, 20)}`,
    49: "ｶ)ｶｰﾄﾞｶﾞｲｼﾔ",
    127: amount < 0 ? "1" : " ",
    128: reference,
  }));
  const [notCancelled, cancelled] = [
    movements.filter((it) => it.amount >= 0),
    movements.filter((it) => it.amount < 0),
  ];
  return file(200, [
    { 0: `1010${date}${date}${date}0001ﾃｽﾄ`, 41: "100ﾎﾝﾃﾝ", 59: "11234567ｶ)ｻｰｼﾞﾍﾟｲ" },
    ...data,
    { 0: `8${tally(notCancelled, 12)}${tally(cancelled, 12)}` },
    { 0: "9" },
  ]);
}

/** Type 03. */
export function accountStatement(day: string, opening: number, movements: Movement[]): Buffer {
  const date = reiwa(day);
  const sign = (balance: number): string => (balance < 0 ? "2" : "1");
  const closing = opening + total(movements);
  const data = movements.map(({ reference, amount }, index) => ({
    0: `2${digits(index + 1, 8)}${date}${date}${sign(amount)}11${digits(amount, 12)}${digits(0, 12)}`,
    81: "ｶ)ｶｰﾄﾞｶﾞｲｼﾔ",
    179: reference,
  }));
  const [credits, debits] = [
    movements.filter((it) => it.amount >= 0),
    movements.filter((it) => it.amount < 0),
  ];
  const closed = `${sign(closing)}${digits(closing, 14)}${digits(movements.length, 7)}`;
  return file(200, [
    {
      0: `1030${date}${date}${date}0001ﾃｽﾄ`,
      41: "100ﾎﾝﾃﾝ",
      59: "00010001234567ｶ)ｻｰｼﾞﾍﾟｲ",
      113: `${sign(opening)}1${digits(opening, 14)}`,
    },
    ...data,
    { 0: `8${tally(credits, 13)}${tally(debits, 13)}${closed}` },
    { 0: `9${digits(movements.length + 3, 10)}00001` },
  ]);
}

/** Type 91. A reference is a customer number of 20 digits. */
export function debitResults(day: string, collected: Movement[], failed: Movement[] = []): Buffer {
  const data = (result: number) => (it: Movement) => ({
    0: "20005",
    20: "200",
    42: "17654321ﾃｽﾄ ﾀﾛｳ",
    80: `${digits(it.amount, 10)}0${it.reference}${result}`,
  });
  return file(120, [
    { 0: "19101234567890ｶ)ｻｰｼﾞﾍﾟｲ", 54: `${reiwa(day).slice(2)}0001`, 77: "100", 95: "17654321" },
    ...collected.map(data(0)),
    ...failed.map(data(1)),
    { 0: `8${tally([...collected, ...failed], 12)}${tally(collected, 12)}${tally(failed, 12)}` },
    { 0: "9" },
  ]);
}
