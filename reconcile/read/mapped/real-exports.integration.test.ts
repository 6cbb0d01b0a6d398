// Whole runs on the shapes of export that tills, platforms and acquirers really send.
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { sourceSchema } from "../../../contracts/config/reconcile-sources.ts";
import { after, counts, csv, DAY, reconcileFixture, sale, SOURCES } from "../../testing/fixture.ts";
import { inspectFile } from "../inspect/inspect.ts";

const withSources = (changes, section = {}) => {
  const changed = Object.entries(changes).map(([name, it]) => [name, { ...SOURCES[name], ...it }]);
  return reconcileFixture({ sources: { ...SOURCES, ...Object.fromEntries(changed) }, ...section });
};
const inspect = (fixture, name, source) =>
  inspectFile(join(fixture.folder, name), { config: fixture.loaded().config.reconcile, source });
const deposits = (fixture, amounts) =>
  fixture.write(
    `acquirer/${Object.keys(amounts).join("")}.csv`,
    csv(Object.entries(amounts).map(([reference, amount]) => ({ reference, amount, date: DAY }))),
  );

describe("fees", () => {
  it("are charged on a refund, unless their sign or the method says that they were returned", async () => {
    const fixture = reconcileFixture({ methods: { kind: { feeOnRefund: "returned" } } });
    const batch = (name, [first, second, refund], method = "card") => [
      sale(`${name}1`, 10_000, { fee: first, batch: name, method }),
      sale(`${name}2`, 20_000, { fee: second, batch: name, method }),
      sale(`${name}1`, -10_000, { fee: refund, batch: name, method }),
    ];
    const batches = [
      batch("A", [300, 600, 1500]),
      batch("B", [-300, -600, -1500]),
      batch("C", [300, 600, -300]),
      batch("D", [-300, -600, 300]),
      batch("E", [300, 600, 300], "kind"),
      [sale("A2", -1000, { fee: -1500, batch: "F", method: "card" })],
    ];
    const fees = [];
    for (const rows of batches) {
      fees.push((await inspect(fixture, fixture.platform(rows), "payments")).fees.JPY);
    }
    expect(fees).toEqual([2400, 2400, 600, 600, 600, 1500]);

    fixture.journal(batches.flat(), DAY);
    deposits(fixture, { A: 17_600, B: 17_600, C: 19_400, D: 19_400, E: 19_400, F: -2500 });
    expect([counts(await fixture.run()), await fixture.open()]).toEqual([{ matched: 16 }, []]);
  });

  it("add up from several columns, and a plain list of columns that are both there is refused", async () => {
    const fixture = withSources({ payments: { columns: { fee: ["Scheme", "Markup"] } } });
    const card = { method: "card", batch: "B1" };
    const rows = [sale("a", 10_000, { ...card, Scheme: 140, Markup: 230 }), sale("b", 500, card)];
    const file = fixture.platform(rows);
    fixture.journal(rows, DAY);
    deposits(fixture, { B1: 10_500 - 370 });
    expect((await fixture.run()).files[0].cause).toContain(
      'columns.fee is ambiguous: the file has "Scheme" and "Markup"; name only one (earlier ' +
        "releases read fee: Scheme), or add them up with fee: { sum: [Scheme, Markup] }",
    );

    fixture.input.reconcile.sources.payments.columns.fee = { sum: ["Scheme", "Markup"] };
    await fixture.run();
    expect([fixture.paid(), await fixture.open()]).toEqual([["a 10000", "b 500"], []]);
    expect((await inspect(fixture, file, "payments")).fees).toEqual({ JPY: 370 });
    const notMoney = { ...SOURCES.tills, columns: { note: { sum: ["a", "b"] } } };
    expect(sourceSchema.safeParse(notMoney).error.message).toContain("can be a sum");
  });
});

it("suggests itemRows for a till's rows of items, and then pays them as one sale", async () => {
  const fixture = withSources({ tills: {} });
  fixture.platform([sale("a", 2800), sale("a", -900)]);
  const items = [700, 700, 1400, 0, -700, -200].map((amount) => sale("a", amount));
  const journal = fixture.journal(items, DAY);
  await fixture.run();
  const duplicate = (await fixture.cases()).find((it) => it.class === "duplicate");
  expect([duplicate.summary, fixture.paid()]).toEqual([
    expect.stringContaining("itemRows: true"),
    [],
  ]);
  expect((await inspect(fixture, journal, "tills")).warnings[0]).toContain("itemRows: true");

  // The same rows in a second file are a resent copy, and not more items.
  fixture.input.reconcile.sources.tills.itemRows = true;
  fixture.journal(items.toReversed());
  await fixture.run();
  expect([fixture.paid(), await fixture.open()]).toEqual([["a -900", "a 2800"], []]);
});

describe("a refund with its own id", () => {
  const linked = { columns: { refundOf: "Original" } };
  const refund = (id, Original, more) => sale(id, -300, { Original, ...more });

  it("is taken from its sale, whichever side names the sale, and in whichever sign", async () => {
    const fixture = withSources({ tills: linked }, { journalWithin: "0d" });
    const sales = ["a", "b", "c"].map((id) => sale(id, 3000));
    fixture.platform([
      ...sales,
      sale("a", -300),
      sale("rb", -300),
      sale("c", -300),
      sale("c", -300),
    ]);
    fixture.journal(
      [
        ...sales.map((it) => ({ ...it, Original: "-" })),
        refund("ra", "a", { amount: 300 }),
        refund("rb", "b"),
        refund("rc1", "c"),
        refund("rc2", "c"),
      ],
      DAY,
    );
    const run = await fixture.run();
    expect(await fixture.open()).toEqual([]);
    expect(fixture.paid()).toEqual([
      "a -300",
      "a 3000",
      "b -300",
      "b 3000",
      "c -300",
      "c -300",
      "c 3000",
    ]);
    expect(run.payout.sums).toEqual({ JPY: 2700 + 2700 + 2400 });
  });

  it("counts once beside an equal one of another day and deposit, however often it is sent", async () => {
    const fixture = withSources({ payments: linked, tills: linked });
    const card = (batch, day) => ({ method: "card", batch, paidAt: `${day} 12:00:00` });
    const first = [sale("a", 3000, card("B1", DAY)), refund("r1", "a", card("B1", DAY))];
    fixture.platform(first);
    fixture.journal(first, DAY);
    deposits(fixture, { B1: 2700 });
    expect((await fixture.run()).payout.sums).toEqual({ JPY: 2700 });

    const second = [refund("r2", "a", card("B2", after(1))), first[1]];
    fixture.platform(second);
    fixture.journal(second);
    deposits(fixture, { B2: -300 });
    await fixture.run(after(1));
    await fixture.run(after(2));
    expect([fixture.paid(), await fixture.open()]).toEqual([["a -300", "a -300", "a 3000"], []]);
  });

  it("has a case of its own beside an equal one, which takes no more than its size", async () => {
    const fixture = withSources({ payments: linked, tills: linked }, { journalWithin: "0d" });
    const rows = [sale("a", 3000), refund("r1", "a"), refund("r2", "a")];
    fixture.platform(rows);
    fixture.journal(rows.slice(0, 2), DAY);
    await fixture.run();
    expect(await fixture.open()).toEqual(["unacknowledged a"]);
    await expect(fixture.resolve("a", "pay", -301)).rejects.toThrow("from JPY -300 to JPY 0");
    await fixture.resolve("a", "pay", -250);
    await fixture.run(after(1));
    await fixture.run(after(2));
    expect([fixture.paid(), await fixture.open()]).toEqual([["a -250", "a -300", "a 3000"], []]);
  });

  it("names its sale by serial in a journal with no ids, and is still a case if it repeats or exceeds", async () => {
    const fixture = withSources({ payments: linked, tills: linked });
    const twice = [sale("b", 3000), refund("rb", "b"), refund("rb", "b")];
    const excess = [sale("c", 500), refund("rc1", "c"), refund("rc2", "c")];
    fixture.platform([sale("a", 3000, { serial: 17 }), refund("ra", "a"), ...twice, ...excess]);
    fixture.journal([
      { serial: 17, amount: 3000, paidAt: DAY },
      { serial: 18, amount: -300, paidAt: DAY, Original: 17 },
      ...twice,
      ...excess,
    ]);
    await fixture.run();
    expect(await fixture.open()).toEqual(["duplicate b", "excess_refund c"]);
    expect(fixture.paid().slice(0, 3)).toEqual(["a -300", "a 3000", "b 3000"]);
  });
});

it("puts a sale on the right day by its zone's column, and refuses an ambiguous zone by name", async () => {
  const fixture = withSources({ payments: {} });
  // Each is 23:59 in Tokyo.
  const times = {
    PST: "06:59",
    CET: "15:59",
    IST: "20:29",
    "Asia/Kolkata": "20:29",
    "Etc/UTC": "14:59",
    "Europe/Kyiv": "16:59",
    "Asia/Ho_Chi_Minh": "21:59",
  };
  const rows = Object.entries(times).flatMap(([timeZone, time], index) => [
    sale(`today${index}`, 1, { paidAt: `${DAY} ${time}:59`, timeZone }),
    sale(`next${index}`, 10, {
      paidAt: `${DAY} ${time.replace(/\d+/, (it) => +it + 1)}:00`,
      timeZone,
    }),
  ]);
  fixture.platform([...rows, sale("dateOnly", 100, { paidAt: DAY, timeZone: "PST" })]);
  expect((await fixture.run()).files[0].cause).toContain(':6: the time zone "IST" is ambiguous');

  fixture.input.reconcile.sources.payments.timeZone = "Asia/Kolkata";
  expect((await fixture.run()).classes).toMatchObject({
    awaiting_journal: { sums: { JPY: 107 } },
    not_due: { sums: { JPY: 70 } },
  });
});

it("skips a last line that gives a balance, and still refuses a row that was cut off", async () => {
  const fixture = reconcileFixture();
  const endings = [
    "Closing balance,1200\n",
    `${DAY},Ending Balance\r\n\r\n`,
    "Total,,100\nOpening balance:,5,\n残高,105\n",
    "Closing balance,12",
    "Closing bal\n",
    `x,${DAY}\n`,
  ];
  const rows = endings.map((ending, index) => {
    fixture.write(
      `acquirer/${index}.csv`,
      `reference,date,amount\ns${index},${DAY},100\n${ending}`,
    );
    return sale(`s${index}`, 100, { method: "transfer" });
  });
  fixture.platform(rows);
  fixture.journal(rows, DAY);
  const { files } = await fixture.run();
  expect(fixture.paid()).toEqual(["s0 100", "s1 100", "s2 100"]);
  expect(files.flatMap((it) => it.cause ?? [])).toEqual([
    "acquirer/3.csv:3: the file is cut off: its last row has 2 of 3 cells",
    "acquirer/4.csv:3: the row has fewer cells than the header",
    "acquirer/5.csv:3: the row has fewer cells than the header",
  ]);
});

it("tells a padded line that gives a balance from a last record with a label like one", async () => {
  const columns = { transactionSn: "Ref" };
  const fixture = withSources({ acquirer: { columns } });
  const credits = async (lastLine) => {
    const text = `Item,Ref,date,amount,Left\nTea,a1,${DAY},100,\n${lastLine}\n`;
    return (await inspect(fixture, fixture.write("last.csv", text), "acquirer")).credits.JPY;
  };
  expect(await credits(`Balance,b2,${DAY},500,`)).toBe(600);
  expect(await credits(`,Balance: invoice 12,${DAY},500,`)).toBe(600);
  expect(await credits(`Closing balance (JPY),,${DAY},500,`)).toBe(100);
  expect(await credits(`${DAY},Closing balance,,,500`)).toBe(100);
});
