// Whole runs on the shapes of camt that banks really send.
import { describe, expect, it } from "vitest";
import { balance, camt, detail, entry } from "../../testing/camt.ts";
import { after, counts, DAY, reconcileFixture, sale, SOURCES } from "../../testing/fixture.ts";

const transfer = (id, amount, more) => sale(id, amount, { method: "transfer", ...more });

function withPayments(rows) {
  const { payments, tills } = SOURCES;
  const fixture = reconcileFixture({
    sources: { payments, tills, bank: { format: "camt", files: "bank/*" } },
    methods: { transfer: { settlesWithin: "0d" } },
    journalWithin: "0d",
  });
  fixture.platform(rows);
  fixture.journal(rows, DAY);
  return fixture;
}

const reference = (text) => ({ more: `<AcctSvcrRef>${text}</AcctSvcrRef>` });
const on = (day) => ({ date: `<Dt>${day}</Dt>` });
const withHeader = (text, header) => text.replace(/<BkToCstmr\w+>/, `$&<GrpHdr>${header}</GrpHdr>`);

describe("a lump sum whose details are in a camt.054", () => {
  const details = [detail("a", 3000), detail("b", 4000)];
  const payments = (more) => [transfer("a", 3000, more), transfer("b", 4000, more)];
  const files = (options) => ({
    "053": camt("053", [entry(7000, [], options)]),
    "054": camt("054", [entry(7000, details, options)]),
  });

  it.each([
    ["on one night, with no references", [["053", "054"]], undefined, undefined],
    ["with the statement first", [["053"], ["054"]], reference("X"), undefined],
    ["with the details first", [["054"], ["053"]], reference("X"), undefined],
    ["as the deposit of a batch", [["053"], ["054"]], reference("B1"), { batch: "B1" }],
  ])("counts once %s", async (_, nights, options, more) => {
    const fixture = withPayments(payments(more));
    for (const [night, types] of nights.entries()) {
      for (const type of types) fixture.write(`bank/${type}`, files(options)[type]);
      await fixture.run(after(night));
    }
    expect([fixture.paid(), await fixture.open()]).toEqual([["a 3000", "b 4000"], []]);
  });

  it("is found by the message that it names, and hides no other credit of its size", async () => {
    const fixture = withPayments([...payments(), transfer("c", 500), transfer("d", 900)]);
    const named = { more: "<AddtlInfInd><MsgId>M1</MsgId></AddtlInfInd>" };
    const lumps = [
      entry(7000, [], named),
      entry(500, [], reference("X")),
      entry(500, [], reference("Y")),
    ];
    fixture.write("bank/1", camt("053", [...lumps, entry(900, [], reference("other"))]));
    const apart = camt("054", [entry(3000, [details[0]]), entry(4000, [details[1]])]);
    fixture.write("bank/2", withHeader(apart, "<MsgId>M1</MsgId>"));
    fixture.write(
      "bank/3",
      camt("054", [entry(500, [detail("c", 500)]), entry(900, [detail("d", 900)], reference("Z"))]),
    );
    await fixture.run();
    expect(await fixture.open()).toEqual(["unknown_bank_line Y", "unknown_bank_line other"]);
    expect(fixture.paid()).toHaveLength(4);
  });
});

describe("part of a day", () => {
  const payments = [transfer("a", 5), transfer("b", 7), transfer("lost", 9)];
  const page = (number, isLast, parts) =>
    camt("053", [
      `<Id>S1</Id><StmtPgntn><PgNb>${number}</PgNb><LastPgInd>${isLast}</LastPgInd></StmtPgntn>`,
      ...parts,
    ]);
  const pages = [
    page(1, false, [balance("OPBD", 100), balance("ITBD", 105), entry(5, [detail("a", 5)])]),
    page(2, true, [balance("ITBD", 105), balance("CLBD", 112), entry(7, [detail("b", 7)])]),
  ];

  it.each([0, 1])("is all that one page shows, if page index %i comes first", async (first) => {
    const fixture = withPayments(payments);
    const dayBefore = balance("CLBD", 100).replace(
      "</Bal>",
      `<Dt><Dt>${after(-1)}</Dt></Dt></Bal>`,
    );
    fixture.write("bank/0", camt("053", [balance("OPBD", 100), dayBefore]));
    fixture.write("bank/1", pages[first]);
    expect(counts(await fixture.run())).toEqual({ matched: 1, awaiting_bank: 2 });
    fixture.write("bank/2", pages[1 - first]);
    await fixture.run();
    expect(await fixture.open()).toEqual(["missing_settlement lost"]);
  });

  it("is all that an intraday report or a message's first page shows, until a report reaches midnight", async () => {
    const fixture = withPayments(payments);
    const until = (time) => `<FrToDt><ToDtTm>${DAY}T${time}+09:00</ToDtTm></FrToDt>`;
    const [a, b] = [entry(5, [detail("a", 5)]), entry(7, [detail("b", 7)])];
    const firstPage = "<MsgPgntn><PgNb>1</PgNb><LastPgInd>false</LastPgInd></MsgPgntn>";
    fixture.write("bank/1", camt("052", [a]));
    fixture.write(
      "bank/2",
      camt("052", [until("12:00:00"), balance("OPBD", 0), balance("CLBD", 5), a]),
    );
    fixture.write("bank/3", withHeader(camt("053", [a]), firstPage));
    expect(counts(await fixture.run())).toEqual({ matched: 1, awaiting_bank: 2 });
    fixture.write("bank/4", camt("052", [until("23:59:59"), a, b]));
    await fixture.run();
    expect(await fixture.open()).toEqual(["missing_settlement lost"]);
  });

  it("leaves no gap in the balances if each page has only one of them", async () => {
    const fixture = withPayments([transfer("y", 1), ...payments.slice(0, 2), transfer("z", 2)]);
    const whole = (day, opening, id, amount) =>
      camt("053", [
        balance("OPBD", opening),
        balance("CLBD", opening + amount),
        entry(amount, [detail(id, amount)], on(day)),
      ]);
    fixture.write("bank/0", whole(after(-1), 99, "y", 1));
    fixture.write("bank/1", page(1, false, [balance("OPBD", 100), entry(5, [detail("a", 5)])]));
    fixture.write("bank/2", page(2, true, [balance("CLBD", 112), entry(7, [detail("b", 7)])]));
    fixture.write("bank/3", whole(after(1), 112, "z", 2));
    await fixture.run();
    expect([fixture.paid().length, await fixture.open()]).toEqual([4, []]);
  });

  it("is all that a notice shows, until the bank sends one for a later day", async () => {
    const fixture = withPayments(payments);
    fixture.write("bank/1", camt("054", [entry(5, [detail("a", 5)])]));
    expect(counts(await fixture.run())).toEqual({ matched: 1, awaiting_bank: 2 });
    fixture.write("bank/2", camt("054", [entry(7, [detail("b", 7)], on(after(1)))]));
    await fixture.run(after(1));
    expect(await fixture.open()).toEqual(["missing_settlement lost"]);
  });

  it("is checked against its interim balance, from which the next day opens", async () => {
    const fixture = withPayments([transfer("z", 1), transfer("a", 5), transfer("b", 7)]);
    const statement = (type, day, opening, [code, closing], id, amount) =>
      camt(type, [
        balance("OPBD", opening),
        balance(code, closing),
        entry(amount, [detail(id, amount)], on(day)),
      ]);
    fixture.write("bank/1", statement("053", DAY, 99, ["CLBD", 100], "z", 1));
    fixture.write("bank/2", statement("052", after(1), 100, ["ITBD", 999], "a", 5));
    expect((await fixture.run()).files.at(-1).cause).toContain(
      "it opens at JPY 100 and moves JPY 5, but closes at JPY 999",
    );
    fixture.write("bank/2", statement("052", after(1), 100, ["ITBD", 105], "a", 5));
    fixture.write("bank/3", statement("053", after(2), 105, ["CLBD", 112], "b", 7));
    await fixture.run(after(2));
    expect([fixture.paid(), await fixture.open()]).toEqual([["a 5", "b 7", "z 1"], []]);
  });
});

it("splits an entry by its details' counter values, and never gives it all to the first", async () => {
  const fixture = withPayments([transfer("a", 150), transfer("b", 150), transfer("c", 400)]);
  const inDollars = (id, worth) =>
    detail(
      id,
      undefined,
      `<AmtDtls><TxAmt><Amt Ccy="USD">1.00</Amt></TxAmt>` +
        `${worth ? `<CntrValAmt><Amt Ccy="JPY">${worth}</Amt></CntrValAmt>` : ""}</AmtDtls>`,
    );
  fixture.write(
    "bank/1",
    camt("053", [
      entry(300, [inDollars("a", 150), inDollars("b", 150)]),
      entry(400, [inDollars("c"), inDollars("d")], reference("X")),
    ]),
  );
  await fixture.run();
  expect([fixture.paid(), await fixture.open()]).toEqual([
    ["a 150", "b 150"],
    ["missing_settlement c", "unknown_bank_line X"],
  ]);
});

it("reads signed sums, charges of which only some are included, and version 01", async () => {
  const rows = [
    transfer("a", 1000, { fee: 26 }),
    transfer("a", -1000),
    transfer("b", 30),
    transfer("c", 70),
  ];
  const fixture = withPayments(rows);
  const charge = (amount, isIncluded) =>
    `<Rcrd><Amt Ccy="JPY">${amount}</Amt><ChrgInclInd>${isIncluded}</ChrgInclInd></Rcrd>`;
  const charges = `<Chrgs><TtlChrgsAndTaxAmt Ccy="JPY">36</TtlChrgsAndTaxAmt>${charge(26, true)}${charge(10, false)}</Chrgs>`;
  const statement = (net) =>
    camt("053", [
      `<TxsSummry><TtlNtries><Sum>${net}</Sum></TtlNtries><TtlCdtNtries><Sum>974</Sum></TtlCdtNtries>`,
      "<TtlDbtNtries><Sum>-1000</Sum></TtlDbtNtries></TxsSummry>",
      entry(974, [detail("a", 1000, charges)]),
      entry(-1000, [detail("a", 1000)]),
    ]);
  const version01 = (closing) =>
    camt("052", [
      balance("OPBD", 0),
      balance("CLBD", closing),
      entry(100, [detail("b", 30), detail("c", 70)]),
    ])
      .replace("001.02", "001.01")
      .replaceAll("BkToCstmrAcctRpt", "$&V01")
      .replaceAll("Othr", "PrtryAcct")
      .replaceAll(/<\/?(NtryDtls|CdOrPrtry)>/g, "");
  fixture.write("bank/1", statement(-26));
  fixture.write("bank/2", version01(100));
  fixture.write("bank/3", statement(-27));
  fixture.write("bank/4", version01(101));
  const { files } = await fixture.run();
  expect(fixture.paid()).toEqual(["a -1000", "a 1000", "b 30", "c 70"]);
  expect(files.flatMap((it) => it.cause ?? [])).toEqual([
    expect.stringMatching(/^bank\/3.*TtlNtries sums to -27/),
    expect.stringMatching(/^bank\/4.*the balance check fails/),
  ]);
});
