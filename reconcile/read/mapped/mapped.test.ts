import { writeFileSync } from "node:fs";
import iconv from "iconv-lite";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { sourceSchema } from "../../../contracts/config/reconcile-sources.ts";
import { scratchFolder } from "../../../test/support/fixtures.ts";
import { DuckDb, parquet } from "../../duckdb.ts";
import { readSourceFile } from "../read-file.ts";

const folder = scratchFolder();
let duckdb;
beforeAll(async () => {
  duckdb = await DuckDb.open(folder.path);
});
afterAll(() => {
  duckdb[Symbol.dispose]();
  folder.remove();
});

async function read(content, settings = {}, columns = "id, amount, day, second_of_day") {
  const path = duckdb.scratchFile("given");
  writeFileSync(path, content);
  const source = sourceSchema.parse({ side: "merchant", format: "csv", files: "*", ...settings });
  const origin = {
    source: "s",
    fileNo: 1,
    timeZone: "Asia/Tokyo",
    currency: "JPY",
    near: "2026-12-30",
    merchant: "shop",
  };
  const file = await readSourceFile(duckdb, path, source, origin);
  const rows = await duckdb.all(`SELECT ${columns} FROM ${parquet([file.rows])} ORDER BY line`);
  return { ...file, rows: rows.map(Object.values) };
}

const refusal = (content, settings) =>
  read(content, settings).catch((error) => `${error.line}: ${error.message}`);

const HEADER = "transactionSn,paidAt,amount,note\n";
const CLEAN = `${HEADER}007,2026-12-30 09:05:00,1200,tea\nA-2,2026-12-30 23:59:59,-300,cake\n`;
const ROWS = [
  ["007", 1200, "2026-12-30", 32_700],
  ["A-2", -300, "2026-12-30", 86_399],
];

describe("a CSV file", () => {
  it.each([
    ["a BOM and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
    ["CR, and no last line end", CLEAN.replaceAll("\n", "\r").trim()],
    ["semicolons and Excel's hint", `sep=;\n${CLEAN.replaceAll(",", ";")}`],
    ["tabs", CLEAN.replaceAll(",", "\t")],
    ["a title and blank rows", `Sales, December\n\n${CLEAN.replaceAll("\n", "\n\n,,,\n \n")}`],
    [
      "other headers, and padding",
      CLEAN.replace(HEADER, " Transaction SN ,PAID_AT,Ａｍｏｕｎｔ,Note\n").replaceAll(",", " , "),
    ],
    [
      "quotes and empty last columns",
      CLEAN.replaceAll(/[^,\n]+/g, '"$&"').replaceAll("\n", ",,\n"),
    ],
    ["a repeated header, and a totals row", `${CLEAN.replace("A-2", `${HEADER}A-2`)}Total,,900,\n`],
    [
      "other spellings",
      `${HEADER}="007",2026/12/30 9:05,"¥1,200",\nＡ－２,令和8年12月30日 23:59:59,▲３００,\n`,
    ],
  ])("reads the same with %s", async (_, content) => {
    expect(await read(content)).toMatchObject({ rows: ROWS, records: 2, failures: [] });
  });

  it.each(["shift_jis", "utf-16le"])(
    "is decoded as %s when the source says so",
    async (encoding) => {
      const bytes = iconv.encode(CLEAN.replace("tea", "表示①"), encoding, { addBOM: true });
      expect((await read(bytes, { encoding }, "note")).rows).toEqual([["表示①"], ["cake"]]);
      expect(await refusal(bytes)).toMatch(
        /^\d: this is not utf-8 text; set the source's encoding/,
      );
    },
  );

  it("gives each row its real line, past titles, blank rows and cells of several lines", async () => {
    const content = `Title\n\n${HEADER}\n1,2026-12-30,1,"two\n\nlines, ""quoted"""\n2,2026-12-30,1,5" disk\n\n3,2026-12-30,1,\n`;
    expect((await read(content, {}, "id, line")).rows).toEqual([
      ["1", 5],
      ["2", 8],
      ["3", 10],
    ]);
  });

  // https://github.com/duckdb/duckdb/issues/22750
  it("keeps 20-digit ids apart, with their leading zeros", async () => {
    const ids = ["12345678901234567890", "12345678901234567891", "00000000000000000001"];
    const content = HEADER + ids.map((id) => `${id},2026-12-30,1,\n`).join("");
    expect((await read(content, {}, "id")).rows.flat()).toEqual(ids);
  });

  // https://github.com/duckdb/duckdb/issues/25824
  it("refuses half a yen on row 30,000, by its line", async () => {
    const rows = Array.from(
      { length: 40_000 },
      (_, at) => `${at},2026-12-30,${at === 29_999 ? 100.5 : 100},${"x".repeat(40)}\r\n`,
    );
    expect(await refusal(HEADER + rows.join(""))).toBe(
      '30001: the amount "100.5" splits the smallest unit of JPY',
    );
  });

  // https://github.com/OCA/bank-statement-import/issues/859
  it("cuts days at the business's midnight, whatever zone the times are in", async () => {
    const dayOf = async (times, settings) =>
      (
        await read(HEADER + times.map((time) => `1,${time},1,\n`).join(""), settings, "day")
      ).rows.flat();
    const days = ["2026-12-29", "2026-12-30", "2026-12-30", "2026-12-30"];
    const inUtc = [
      "2026-12-29 14:59:59",
      "2026-12-29 15:00:00",
      "2026-12-29 23:59:00",
      "2026-12-30 00:01:00",
    ];
    expect(
      await dayOf([
        "2026-12-29 23:59:59",
        "2026-12-30 00:00:00",
        "2026-12-30 08:59",
        "2026-12-30 09:01",
      ]),
    ).toEqual(days);
    expect(await dayOf(inUtc, { timeZone: "UTC" })).toEqual(days);
    expect(await dayOf(inUtc.map((time) => `${time.replace(" ", "T")}.999Z`))).toEqual(days);
    expect(await dayOf(["2026-12-29"], { timeZone: "Pacific/Honolulu" })).toEqual(["2026-12-29"]);
  });

  it.each([
    ["an ambiguous date", "1,05/03/2026,1,\n", 'the date "05/03/2026" is ambiguous'],
    ["a date that is none", "1,2026-02-30 10:00:00,1,\n", "is not a date"],
    [
      "an id from a spreadsheet",
      "1.2E+19,2026-12-30,1,\n",
      'a spreadsheet turned the id into "1.2E+19"',
    ],
    ["an id that became a decimal", "77.0,2026-12-30,1,\n", 'turned the id into "77.0"'],
    ["no id", ",2026-12-30,1,\n", "the row has no transactionSn or serial"],
    ["no amount", "1,2026-12-30,,\n", "the row has no amount"],
    ["an unquoted comma", "1,2026-12-30,1,200,tea\n", "more cells than the header"],
    ["far too many cells", `1,2026-12-30,1${",x".repeat(9)}\n`, "more cells than the header"],
    ["a short row", "1,2026-12-30\n2,2026-12-30,1,\n", "fewer cells than the header"],
    ["a cut-off row", "1,2026-12-30,12", "the file is cut off"],
    [
      "a quote that never closes",
      '1,2026-12-30,1,"te\n2,2026-12-30,1,\n',
      "a quote is never closed",
    ],
    ["a stray quote", '1,2026-12-30,1,"a"b\n2,2026-12-30,1,\n', "stray quote"],
  ])("is refused for %s", async (_, row, cause) => {
    const message = await refusal(CLEAN + row);
    expect(message).toMatch(/^4: /);
    expect(message).toContain(cause);
  });

  it("is refused without a column that it needs, or with two of one name", async () => {
    expect(await refusal("")).toBe("1: the file is empty: it has no header");
    expect(await refusal(CLEAN, { columns: { fee: "手数料" } })).toContain(
      '1: the header has no column "手数料"',
    );
    expect(await refusal(CLEAN.replace("note", "Amount"))).toBe(
      '1: the header has two columns "amount"',
    );
  });

  it("must end with its totals row, which must be right", async () => {
    expect(await refusal(CLEAN, { totalsRow: "合計" })).toBe(
      '3: the file is cut off: its last row is not "合計"',
    );
    const { failures } = await read(`${CLEAN}合計,,901,\n`, { totalsRow: "合計" });
    expect(failures).toMatchObject([
      { line: 4, message: "the totals row says JPY 901, but the rows add up to JPY 900" },
    ]);
  });

  it("may split credits from debits, and dates from times and zones", async () => {
    const content =
      "Ref,Day,Time,Time Zone,In,Out,Currency\n1,12/01/2026,15:00:00,UTC,12.5,,usd\n2,12/01/2026,1:00 AM,JST,,3,USD\n";
    const columns = { transactionSn: "Ref", paidAt: "Day", credit: "In", debit: "Out" };
    expect(await read(content, { side: "bank", dateOrder: "mdy", columns })).toMatchObject({
      rows: [
        ["1", 1250, "2026-12-02", 0],
        ["2", -300, "2026-12-01", 3600],
      ],
      credits: { USD: 1250 },
      debits: { USD: 300 },
    });
  });
});

describe("PayPay's export", () => {
  const header =
    "決済番号,加盟店ID,取引ステータス,取引日時,取引金額,支払い方法,支払い詳細,加盟店決済ID\n";
  const row = (status, amount) =>
    `04000000000000000001,77,${status},2026/12/30 10:00:00,${amount},"残高,ポイント","[{""a"":1}]",o-1\n`;

  it("counts only completed payments and refunds as money", async () => {
    const content =
      header +
      row("取引完了", 1000) +
      row("返金完了", -400) +
      row("取引失敗", 5) +
      row("取引処理中", 7);
    const file = await read(content, { format: "paypay" }, "merchant, serial, status");
    expect(file).toMatchObject({
      format: "paypay",
      records: 4,
      credits: { JPY: 1000 },
      debits: { JPY: 400 },
    });
    expect(file.rows.map((it) => it.join(" "))).toEqual(
      ["completed", "completed", "failed", "pending"].map((it) => `77 77#o-1 ${it}`),
    );
  });

  it("refuses a status that it does not know", async () => {
    expect(await refusal(header + row("保留", 1), { format: "paypay" })).toBe(
      `2: "保留" is unknown; list it in the source's statuses`,
    );
  });
});

describe("a fixed-width file", () => {
  const settings = {
    side: "bank",
    format: "fixed",
    encoding: "shift_jis",
    recordLength: 30,
    dataPrefix: "2",
    skipPrefixes: "1",
    trailer: { prefix: "8", count: "1+3", total: "4+8" },
    columns: { note: "1+6", transactionSn: "7+4", paidAt: "11+8", amount: "19+8" },
  };
  const records = [
    "1HEAD",
    "2東京店000120261230" + "00001200",
    "2ｶﾞｽ   000220261230" + "00000300",
    "800200001500",
  ];
  const file = (lines, end = "\r\n") =>
    Buffer.concat(
      lines
        .map((line) => Buffer.concat([iconv.encode(line, "shift_jis"), Buffer.alloc(30, " ")], 30))
        .flatMap((it) => [it, Buffer.from(end)]),
    );

  it.each(["\r\n", ""])("is cut by bytes, with line ends of %j", async (end) => {
    expect(await read(file(records, end), settings, "id, note, amount, line")).toMatchObject({
      rows: [
        ["0001", "東京店", 1200, 2],
        ["0002", "ｶﾞｽ", 300, 3],
      ],
      failures: [],
    });
  });

  it("is held to its trailer", async () => {
    expect(await refusal(file(records.slice(0, 3)), settings)).toContain("3: the file is cut off");
    expect(await refusal(file(records.with(1, "7")), settings)).toContain(
      "2: no kind of record starts with",
    );
    const { failures } = await read(file(records.toSpliced(2, 1)), settings);
    expect(failures.map((it) => it.message)).toEqual([
      "the trailer's count is 2, but the records give 1",
      "the trailer's total is 1500, but the records give 1200",
    ]);
  });
});
