import { expect, it } from "vitest";
import { balance, camt, charge, detail, entry } from "../../testing/camt.ts";
import { readCamt } from "./camt.ts";

const read = (text) => readCamt(Buffer.from(text), "Asia/Tokyo");
const linesOf = (text) => read(text).lines.map((it) => [it.texts[0], it.amount, it.fee]);
const failuresOf = (text) => read(text).failures.map((it) => `${it.line}: ${it.message}`);

// https://github.com/OCA/bank-statement-import/issues/157
it("gives each part of a batch its own amount", () => {
  expect(linesOf(camt("053", [entry(430, [detail("A", 330), detail("B", 100)])]))).toEqual([
    ["A", 330, undefined],
    ["B", 100, undefined],
  ]);
});

// https://github.com/OCA/bank-statement-import/pull/976
it("reports the charge between an entry and its detail", () => {
  const onDetail = camt("053", [entry(-1526, [detail("A", 1500, charge(26))])]);
  const onEntry = camt("053", [entry(-1526, [detail("A", 1500)], { more: charge(26) })]);
  for (const text of [onDetail, onEntry]) {
    expect(linesOf(text)).toEqual([["A", -1500, 26]]);
    expect(read(text)).toMatchObject({ debits: { JPY: 1526 }, fees: { JPY: 26 }, failures: [] });
  }
  expect(failuresOf(camt("053", [entry(-1526, [detail("A", 1500)])]))).toEqual([
    "4: the details disagree: they add up to JPY -1,500, but the entry is JPY -1,526",
  ]);
});

// https://github.com/OCA/bank-statement-import/issues/375
it("never flips a reversal, and fails a file whose closing balance would need that", () => {
  const reversal = entry(-30, [], { more: "<RvslInd>true</RvslInd>" });
  const closingAt = (closing) =>
    camt("053", [balance("OPBD", 100), balance("CLBD", closing), reversal]);
  expect(failuresOf(closingAt(70))).toEqual([]);
  expect(failuresOf(closingAt(130))).toEqual([
    "5: the balance check fails: it opens at JPY 100 and moves JPY -30, but closes at JPY 130",
  ]);
});

// https://github.com/metasfresh/metasfresh/issues/1947
it("reads every entry of every block", () => {
  const file = read(camt("054", [entry(1), entry(2)], [entry(4), entry(8)]));
  expect(file.lines.map((line) => line.amount)).toEqual([1, 2, 4, 8]);
  expect(file).toMatchObject({ format: "camt.054", records: 4, credits: { JPY: 15 } });
});

it("counts a pending entry as a record, and not as money", () => {
  const file = read(
    camt("052", [
      entry(-5, [], { status: "PDNG" }),
      entry("0008.8500", [], { status: "<Cd>BOOK</Cd>", currency: "EUR" }),
    ]),
  );
  expect([file.records, file.credits, file.debits]).toEqual([2, { EUR: 885 }, {}]);
});

it("keeps a batch whole, under its own id, when its details lack amounts or some payments", () => {
  const batch = "<Btch><PmtInfId>B-1</PmtInfId><NbOfTxs>2</NbOfTxs></Btch>";
  for (const details of [[detail("A"), detail("NOTPROVIDED")], [detail("A", 4)]]) {
    expect(linesOf(camt("054", [entry(9, [batch, ...details])]))).toEqual([["B-1", 9, undefined]]);
  }
  const three = [detail("A", 3), detail("B", 3), detail("C", 3)];
  expect(failuresOf(camt("054", [entry(9, [batch, ...three])]))).toEqual([
    "4: the details disagree: the batch counts 2, but has 3",
  ]);
});

it("checks the summary, and the chain from one statement to the next", () => {
  const summary =
    "<TxsSummry><TtlNtries><NbOfNtries>2</NbOfNtries><Sum>5</Sum></TtlNtries></TxsSummry>";
  expect(failuresOf(camt("053", [summary, entry(5)]))).toEqual([
    "4: the summary's TtlNtries counts 2 entries, but there are 1",
  ]);
  const from = (opening) => [balance("PRCD", opening), balance("CLBD", opening + 5), entry(5)];
  expect(failuresOf(camt("053", from(-20), from(-15)))).toEqual([]);
  expect(failuresOf(camt("053", from(-20), from(15)))).toEqual([
    expect.stringContaining("chain breaks"),
  ]);
});

it("puts an instant on the business's day, and never shifts a plain date", () => {
  const dates = ["<DtTm>2026-12-01T15:00:00Z</DtTm>", "<Dt>2026-12-01-08:00</Dt>"];
  const file = read(
    camt(
      "053",
      dates.map((date) => entry(1, [], { date })),
    ),
  );
  expect(file.lines.map((line) => line.day)).toEqual(["2026-12-02", "2026-12-01"]);
});

it("reads ZEDI's several documents in one file, with prefixes, and counts lines across them", () => {
  const head = '<?xml version="1.0"?>\n<AppHdr><Fr>0001</Fr></AppHdr>\n';
  const prefixed = camt("054", [entry(2)]).replaceAll(/<(\/?)(?=[A-Z])/g, "<$1c:");
  const file = read(
    `\ufeff${head}${camt("054", [entry(1)])}${head}${prefixed}`.replaceAll("\n", "\r\n"),
  );
  expect(file.lines.map((it) => [it.amount, it.line])).toEqual([
    [1, 6],
    [2, 14],
  ]);
});

it.each([
  ["a cut-off file", camt("053", [entry(1)]).slice(0, -30), "broken or cut off"],
  ["half a yen", camt("053", [entry("100.5")]), "splits the smallest unit"],
  ["another message", "<Document><CstmrCdtTrfInitn/></Document>", "not camt.052, 053 or 054"],
  ["an entity", `<!DOCTYPE a [<!ENTITY x "y">]><a>&x;</a>`, "broken"],
  ["endless nesting", "<a>".repeat(100_000), "nested too deeply"],
])("refuses %s", (_, text, cause) => {
  expect(() => read(text)).toThrow(cause);
});
