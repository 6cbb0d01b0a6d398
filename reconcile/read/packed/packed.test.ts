import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, it, onTestFinished } from "vitest";
import { sourceSchema } from "../../../contracts/config/reconcile-sources.ts";
import { scratchFolder } from "../../../test/support/fixtures.ts";
import { numberCell, workbook, zip } from "../../testing/archives.ts";
import { camt, detail, entry } from "../../testing/camt.ts";
import { after, counts, csv, DAY, reconcileFixture, sale, SOURCES } from "../../testing/fixture.ts";
import { unpackFor } from "../read-file.ts";

const sources = {
  payments: { ...SOURCES.payments, files: "platform/*" },
  tills: { ...SOURCES.tills, files: "pos/{merchant}/*" },
  bank: { format: "camt", files: "bank/*" },
};
const HEADER = ["transactionSn", "paidAt", "amount", "note"];
/** The last second of the day. */
const LATE = numberCell("46357.999988425923", 1);

it("reads every file of a .zip, and a .gz, and counts a packed copy once", async () => {
  const fixture = reconcileFixture({ sources });
  const rows = ["a", "b"].map((id) => sale(id, 100, { method: "transfer" }));
  const statement = (id) => camt("053", [entry(100, [detail(id, 100)])]);
  fixture.write("platform/1.csv.gz", gzipSync(csv(rows)));
  fixture.write("platform/2.csv", csv(rows));
  fixture.write(
    "pos/shop/1.zip",
    zip({ "day/": "", "day/1.csv": csv(rows), "__MACOSX/._1.csv": "x" }),
  );
  fixture.write("pos/shop/1.zip.control", `{ day: ${DAY}, records: 2 }`);
  fixture.write(
    "bank/1.zip",
    zip({ "a.xml": statement("a"), "b.xml.gz": gzipSync(statement("b")) }),
  );
  const { files } = await fixture.run();
  expect(files.map((it) => `${it.file} ${it.outcome}`)).toEqual([
    "platform/1.csv.gz read",
    "platform/2.csv resent",
    "pos/shop/1.zip read",
    "bank/1.zip/a.xml read",
    "bank/1.zip/b.xml.gz read",
  ]);
  expect([fixture.paid(), await fixture.open()]).toEqual([["a 100", "b 100"], []]);
});

it("keeps a workbook's ids, dates and amounts exact, on every sheet that has the columns", async () => {
  const tills = { ...sources.tills, decimalMark: ",", encoding: "shift_jis" };
  const fixture = reconcileFixture({ sources: { ...sources, tills }, currency: "USD" });
  const ids = ["000042", "12345678901234567891", "123456789012345", "early", "東京"];
  fixture.platform(ids.map((id) => sale(id, "19.99")));
  const amount = numberCell("19.989999999999998");
  const row = (id, date = LATE) => [id, date, amount];
  const sheets = {
    Cover: [["Sales report"]],
    One: [["Sales"], [], HEADER, row(numberCell(42, 2)), row(numberCell(ids[1]))],
    Two: [HEADER, row(numberCell("1.23456789012345E+14")), row('<c t="s"><v>0</v></c>')],
  };
  const strings = "<si><r><t>東</t></r><r><t>京</t></r><rPh><t>トウキョウ</t></rPh></si>";
  fixture.write("pos/shop/1.xlsx", workbook(sheets, { strings }));
  const from1904 = { Sheet: [HEADER, row("early", numberCell(46357 - 1462, 1))] };
  fixture.write("pos/shop/2.xlsx", workbook(from1904, { from1904: true }));
  await fixture.run();
  expect([fixture.paid(), await fixture.open()]).toEqual([
    ids.map((id) => `${id} 19.99`).sort(),
    [],
  ]);
});

// testing/workbooks/write.py writes these two.
it.each(["openpyxl", "libreoffice"])("reads a workbook that %s wrote", async (program) => {
  const fixture = reconcileFixture({ sources, currency: "USD" });
  const paid = ["000042 1234.50", "123456789012345 0.30", "12345678901234567891 19.99"];
  fixture.platform(paid.map((line) => sale(...line.split(" "))));
  const file = new URL(`../../testing/workbooks/${program}.xlsx`, import.meta.url);
  fixture.write("pos/shop/1.xlsx", readFileSync(file));
  fixture.write("pos/shop/1.xlsx.control", `{ day: ${DAY}, records: 3 }`);
  await fixture.run();
  expect([fixture.paid(), await fixture.open()]).toEqual([paid, []]);
});

it("refuses what it cannot read exactly, and names each format that it does not read", async () => {
  const fixture = reconcileFixture({ sources });
  const withRow = (...row) => workbook({ Sheet: [HEADER, row] });
  const text = csv([sale("a", 1)]);
  const megabyte = gzipSync(Buffer.alloc(1 << 20, "a"));
  const files = [
    [withRow(numberCell("1.2345678901234501E+19"), LATE, "1"), ":2: a spreadsheet turned the id"],
    [withRow(numberCell("1234567890123450"), LATE, "1"), ":2: a spreadsheet turned the id"],
    [withRow("a", LATE, "<c><f>B1*2</f></c>"), '"=B1*2" is not an amount'],
    [withRow("a", LATE, "1").subarray(0, 200), "broken or cut off"],
    [gzipSync(text).subarray(0, 40), "the .gz file is broken or cut off"],
    [Buffer.concat(Array(65).fill(megabyte)), "it unpacks to more than 64 MB"],
    [zip({ "a.csv": text }, 2 ** 31), "it unpacks to more than 64 MB"],
    [zip({ "a.csv": text }, 10), "broken or cut off"],
    [gzipSync(gzipSync(gzipSync(gzipSync(text)))), "packed more than 3 times"],
    [zip({}), "is empty"],
    ["%PDF-1.7\n", "this is a PDF, which is not read; ask the bank for camt.053"],
    [Buffer.from("d0cf11e0a1b11ae1", "hex"), "an .xls workbook"],
    [zip({ "a.sta": ":20:START\r\n:25:123/456\r\n:60F:C261201EUR1,00\r\n" }), "an MT940"],
    ["<html><table><tr><td>1</td></tr></table></html>", "a web page or an XML spreadsheet"],
    ["01,BANK,US,261201,0200,1,,,2/\n02,US,BANK,1,261201,,USD,2/\n", "a BAI2 statement"],
  ];
  for (const [index, [content]] of files.entries())
    fixture.write(`pos/shop/${10 + index}`, content);
  expect((await fixture.run()).files.map((it) => it.cause)).toEqual(
    files.map(([, cause]) => expect.stringContaining(cause)),
  );
});

it("counts the empty rows that a sheet leaves out toward the unpacked size", async () => {
  const lastRow = '</row><row r="1048576">';
  const sheets = Object.fromEntries(Array.from({ length: 70 }, (_, at) => [`s${at}`, [[lastRow]]]));
  const fixture = reconcileFixture({ sources });
  fixture.write("bank/1.xlsx", workbook(sheets));
  expect((await fixture.run()).files).toMatchObject([
    { cause: expect.stringContaining("it unpacks to more than 64 MB") },
  ]);
});

it("reads the table beside a PDF in an archive, and one with a word where tar has its mark", async () => {
  const fixture = reconcileFixture({ sources });
  const start = `transactionSn,paidAt,amount,note\na,${DAY},5,`.padEnd(256);
  fixture.write("pos/shop/1.zip", zip({ "a.pdf": "%PDF-1.7\n", "b.csv": `${start}Mustard\n` }));
  expect((await fixture.run()).files).toMatchObject([
    { cause: expect.stringContaining("1.zip/a.pdf: this is a PDF") },
    { file: "pos/shop/1.zip/b.csv", records: 1 },
  ]);
});

it("refuses a workbook by the name of a sheet of records with a wrong header, and reverses nothing", async () => {
  const tills = { ...sources.tills, files: "pos/{merchant}/{day}.xlsx", complete: "onArrival" };
  const fixture = reconcileFixture({ sources: { ...sources, tills }, journalWithin: "0d" });
  fixture.platform([sale("a", 100), sale("b", 100)]);
  const write = (header) =>
    fixture.write(
      `pos/shop/${DAY}.xlsx`,
      workbook({ Early: [HEADER, ["a", DAY, "100"]], Late: [header, ["b", DAY, "100"]] }),
    );
  write(["transactionSn", "paidAt", "amuont"]);
  const run = await fixture.run();
  expect(run.files.at(-1).cause).toContain(
    '.xlsx:1: the sheet "Late" looks like records, but the header has no column "amount"',
  );
  expect(counts(run)).not.toHaveProperty("reversed");
  expect(await fixture.open()).toContainEqual(expect.stringContaining("refused_file"));

  write(HEADER);
  await fixture.run(after(1));
  expect(fixture.paid()).toEqual(["a 100", "b 100"]);
});

it.each([
  [
    "Two",
    true,
    [
      ["transactonSn", "paidAt", "amount"],
      ["7", DAY, "5"],
    ],
  ],
  [
    "Two",
    true,
    [
      ["Orders", "Day", "Paid"],
      ["A-7", DAY, "5"],
    ],
  ],
  [
    "Two",
    true,
    [
      ["Orders", "Day", "Paid"],
      ["7", `${DAY} 10:00:00`, "5"],
    ],
  ],
  [
    "Two",
    true,
    [
      ["Id", "Day", "Discount"],
      ["7", DAY, "5"],
    ],
  ],
  ["Two", true, [["b", LATE, "5"]]],
  [
    "Two",
    true,
    [
      ["transactionSn", "payedAt", "amount"],
      ["b", "Tuesday", "5"],
    ],
  ],
  ["Two", false, [["Sales report"], ["Period", DAY, DAY], ["Printed", LATE], ["Total", "5"]]],
  [
    "Two",
    false,
    [
      ["Date", "Orders", "Amount"],
      [DAY, "12", "12000"],
    ],
  ],
  [
    "Two",
    false,
    [
      ["Date", "Amount"],
      [DAY, "12000"],
    ],
  ],
  [
    "Two",
    false,
    [
      ["Store", "Sales", "Refunds"],
      ["shop", "1200", "300"],
    ],
  ],
  ["Two", false, []],
  [
    "Summary",
    false,
    [
      ["Date", "Store", "Amount"],
      [DAY, "shop", "5"],
    ],
  ],
])("takes a sheet %s for records: %s, with %j", async (name, isRefused, rows) => {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const path = join(folder.path, "book.xlsx");
  writeFileSync(path, workbook({ One: [HEADER, ["a", DAY, "1"]], [name]: rows }));
  const outcome = await unpackFor(sourceSchema.parse(sources.tills), path, folder.path).then(
    (files) => `${files.length} sheet is read`,
    (error) => error.message,
  );
  expect(outcome).toContain(isRefused ? `the sheet "${name}"` : "1 sheet is read");
});
