import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import {
  accountStatement,
  debitResults,
  transferNotices,
} from "../../../tools/sample-payments/zengin-files.ts";
import { readZengin } from "./zengin.ts";

const DAY = "2026-12-30";
const read = (bytes, options = {}) => readZengin(bytes, { near: DAY, ...options });
const edited = (bytes, edit) => Buffer.from(edit(bytes.toString("latin1")), "latin1");
const failuresOf = async (bytes) =>
  (await read(bytes)).failures.map((it) => `${it.line}: ${it.message}`);

/** Overwrites bytes of one record, counting records from 1. */
function patched(bytes, line, offset, text) {
  return edited(bytes, (all) => {
    const records = all.split("\r\n");
    const record = records[line - 1];
    return records
      .with(line - 1, record.slice(0, offset) + text + record.slice(offset + text.length))
      .join("\r\n");
  });
}

const movements = [
  { reference: "BATCH-1", amount: 1500 },
  { reference: "FEE", amount: -220 },
];
const statement = accountStatement(DAY, 100, movements);
const notices = transferNotices(DAY, movements);
const customer = (last) => `0000000000000000000${last}`;
const results = debitResults(
  DAY,
  [{ reference: customer(1), amount: 700 }],
  [{ reference: customer(2), amount: 50 }],
);

describe.each([
  ["zengin-03", statement, { credits: { JPY: 1500 }, debits: { JPY: 220 } }],
  ["zengin-01", notices, { credits: { JPY: 1500 }, debits: { JPY: 220 } }],
  ["zengin-91", results, { credits: { JPY: 700 }, debits: {} }],
])("%s", (format, bytes, sums) => {
  it.each([
    ["CRLF", (text) => text],
    ["LF", (text) => text.replaceAll("\r\n", "\n")],
    ["CR", (text) => text.replaceAll("\r\n", "\r")],
    ["no line ends", (text) => text.replaceAll("\r\n", "")],
    ["one line end, at the end", (text) => `${text.replaceAll("\r\n", "")}\n`],
    ["trailing spaces cut", (text) => text.replaceAll(/ +\r\n/g, "\n")],
    ["blank lines and an end-of-file byte", (text) => `${text.replaceAll("\r\n", "\r\n\r\n")}\x1a`],
    [
      "UTF-8 with a BOM",
      (text) =>
        Buffer.from(`\ufeff${iconv.decode(Buffer.from(text, "latin1"), "shift_jis")}`).toString(
          "latin1",
        ),
    ],
  ])("reads the same with %s", async (_, edit) => {
    const file = await read(edited(bytes, edit));
    expect([file.format, file.records, file.failures]).toEqual([format, 2, []]);
    expect({ credits: file.credits, debits: file.debits }).toEqual(sums);
    expect(file.lines.map((line) => line.day)).toEqual([DAY, DAY]);
  });

  it("is refused wherever it is cut off", async () => {
    const endRecordAt = bytes.lastIndexOf("\n9") + 1;
    for (let length = 0; length <= endRecordAt; length += 7) {
      await expect(read(bytes.subarray(0, length))).rejects.toThrow(/cut off|Zengin header/);
    }
  });
});

it("keeps a customer number as its 20 digits, and moves no money for a failed debit", async () => {
  const { lines } = await read(results);
  expect(lines.map((it) => [it.texts[0], it.status])).toEqual([
    [customer(1), "completed"],
    [customer(2), "failed"],
  ]);
});

it("does not take a debit request for its result", async () => {
  const request = patched(patched(results, 3, 111, "0"), 4, 19, "0".repeat(36));
  expect((await read(request)).credits).toEqual({});
  expect((await failuresOf(request))[0]).toContain("a request to the bank, not its result");
});

it("names each control that fails", async () => {
  expect(await failuresOf(patched(statement, 2, 24, "000000001501"))).toEqual([
    "4: the trailer's total of credits is 1500, but the records give 1501",
    "4: the balance check fails: it opens at JPY 100 and moves JPY 1,281, but closes at JPY 1,380",
  ]);
  expect(await failuresOf(patched(statement, 5, 1, "0000000009"))).toEqual([
    "5: the end record counts 9 records and 1 accounts, but there are 5 and 1",
  ]);
});

it("checks that one statement opens where the last closed", async () => {
  const joined = (opening) =>
    Buffer.concat([statement, accountStatement("2026-12-31", opening, [])]);
  expect(await failuresOf(joined(1380))).toEqual([]);
  expect(await failuresOf(joined(1379))).toEqual([
    expect.stringContaining("the balance chain breaks"),
  ]);
});

it("reads a notice of over ten digits in layout B", async () => {
  const long = patched(notices, 2, 19, "0".repeat(10));
  const { lines } = await read(patched(long, 2, 128, `012000000000${"0".repeat(12)}BATCH-9`));
  expect([lines[0].amount, lines[0].texts[0]]).toEqual([12_000_000_000, "BATCH-9"]);
});

it("reads Western years, and a month and day across New Year", async () => {
  expect((await read(patched(statement, 2, 9, "261229"))).lines[0].day).toBe("2026-12-29");
  expect((await read(results, { near: "2027-01-04" })).lines[0].day).toBe(DAY);
});

it.each([
  ["EBCDIC", Buffer.from([0xf1, 0xf0, 0xf3, 0xf1]), "EBCDIC", 1],
  ["a term deposit", patched(statement, 1, 62, "6"), "term deposit", 1],
  ["another type", patched(statement, 1, 1, "11"), "type 11 is not read", 1],
  ["a letter in an amount", patched(statement, 3, 30, "O"), "not a number", 3],
  [
    "a record too long",
    edited(statement, (text) => text.replace("FEE", "FEE".repeat(9))),
    "longer than 200",
    3,
  ],
])("refuses %s", async (_, bytes, cause, line) => {
  await expect(read(bytes)).rejects.toMatchObject({
    message: expect.stringContaining(cause),
    line,
  });
});
