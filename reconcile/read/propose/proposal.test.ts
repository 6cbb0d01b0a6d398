import { join } from "node:path";
import iconv from "iconv-lite";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { DAY, reconcileFixture, sale, SOURCES } from "../../testing/fixture.ts";
import { inspectFile } from "../inspect/inspect.ts";
import { proposalYaml } from "./proposal.ts";

/** Pastes the proposal for a file into the fixture's config, and reads the file by it. */
async function pasteProposal(fixture, content, encoding) {
  const path = join(fixture.folder, fixture.write(`in/export-${DAY}.csv`, content));
  const { proposal } = await inspectFile(path, { encoding }).catch((error) => error);
  const yaml = proposalYaml(proposal);
  const source = parse(yaml).export;
  fixture.input.reconcile.sources = { payments: SOURCES.payments, pasted: source };
  const { config } = fixture.loaded();
  return {
    yaml,
    source,
    read: await inspectFile(path, { config: config.reconcile, source: "pasted" }),
  };
}

it("proposes a mapping with which a run pays a till's sales", async () => {
  const fixture = reconcileFixture();
  fixture.platform([sale("A-1", 2800), sale("A-1", -300)]);
  const { source } = await pasteProposal(
    fixture,
    "Daily sales, shop\n\nOrder No.,Date,Time,Store,Item,Qty,Total,Original order\n" +
      `A-1,${DAY},12:00,shop,Tea,1,700,\nA-1,${DAY},12:00,shop,Cake,3,"2,100",\n` +
      `R-1,${DAY},13:00,shop,Tea,1,-300,A-1\nTotal,,,,,,"2,500",\n`,
  );
  expect(source.files).toMatch(/in\/export-\{day\}\.csv$/);
  source.files = "in/export-{day}.csv";
  await fixture.run();
  expect([fixture.paid(), await fixture.open()]).toEqual([["A-1 -300", "A-1 2800"], []]);
});

it.each([
  [
    "a German statement",
    "Buchungstag;Verwendungszweck;Betrag (EUR);Saldo\n30.12.2026;Miete;-1.200,50;5,00\n31.12.2026;Kauf 7;12,00;17,00\n",
    { credits: { EUR: 1200 }, debits: { EUR: 120_050 } },
  ],
  [
    "an acquirer's list with two fees and words of its own",
    "Txn ID,Created,Type,Gross,Scheme fee,Markup,Net,Ccy\n1,2026-12-30 10:00,Capture,10.00,0.14,0.23,9.63,gbp\n2,2026-12-30 11:00,Chargeback,4.00,,,4.00,gbp\n",
    { credits: { GBP: 1000 }, debits: { GBP: 400 }, fees: { GBP: 37 } },
  ],
  [
    "a statement with unsigned amounts and their direction",
    "Date,Reference,Debit/credit,Amount (EUR)\n2026-12-30,A1,Credit,12.00\n2026-12-30,A2,Debit,5.00\n",
    { credits: { EUR: 1200 }, debits: { EUR: 500 } },
  ],
  [
    "a list whose other columns only mention fees",
    "Order,Date,Amount,Card fee,Fee rate,Net after fees\nA1,2026-12-30,1000,30,3,970\n",
    { credits: { JPY: 1000 }, fees: { JPY: 30 } },
  ],
  [
    "headers that say nothing",
    "Alpha,Beta,Gamma\nX1,2026/12/30,500\nX2,2026/12/30,70\n",
    { credits: { JPY: 570 } },
  ],
])("proposes a mapping that reads %s", async (_, content, figures) => {
  expect((await pasteProposal(reconcileFixture(), content)).read).toMatchObject(figures);
});

it("marks what the file cannot settle, and pays nothing on a status that it does not know", async () => {
  const content = iconv.encode(
    "取引ID,日付,金額,ステータス\n1,05/03/2026,$5.25,保留\n",
    "shift_jis",
  );
  const { yaml, read } = await pasteProposal(reconcileFixture(), content, "shift_jis");
  expect(yaml).toContain("# Check: the dates fit dmy and mdy.\n  dateOrder: mdy");
  expect(yaml).toContain("JPY has no decimals.\n  currency: USD");
  expect([read.records, read.credits]).toEqual([1, {}]);
});

it("still proposes a mapping for a table with a bad cell, and names that cell's line", async () => {
  const fixture = reconcileFixture();
  const name = fixture.write("sales.csv", `Order,Date,Total\nA,${DAY},5\nB,${DAY},n/a\n`);
  await expect(inspectFile(join(fixture.folder, name))).rejects.toMatchObject({
    message: expect.stringContaining('sales.csv:3: "n/a" is not an amount'),
    proposal: { settings: { columns: { amount: "Total" } } },
  });
});
