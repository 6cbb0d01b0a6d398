import { expect, it } from "vitest";
import { accountStatement, transferNotices } from "../../tools/sample-payments/zengin-files.ts";
import { after, counts, csv, DAY, reconcileFixture, sale, SOURCES } from "../testing/fixture.ts";

it("pays a batch when its one deposit comes days later, net of fees and refunds", async () => {
  const fixture = reconcileFixture({
    methods: {
      card: { fee: "3.24%", feeRounding: "up", feeOnRefund: "returned", depositFee: 220 },
    },
  });
  const card = { method: "card", batch: "B1" };
  const rows = [
    sale("a", 1000, card),
    sale("b", 5000, card),
    sale("b", -2000, card),
    sale("w", 300),
  ];
  fixture.platform(rows);
  fixture.journal(rows, DAY);
  expect(counts(await fixture.run())).toEqual({ awaiting_deposit: 3, matched: 1 });
  expect(fixture.paid()).toEqual(["w 300"]);

  // Fees of 33, 162 and -65, and 220 for the transfer. The notice and the statement both show it.
  const deposit = [{ reference: "B1", amount: 4000 - 130 - 220 }];
  fixture.write("bank/notice", transferNotices(after(1), deposit));
  fixture.write("bank/statement", accountStatement(after(1), 0, deposit));
  expect(counts(await fixture.run(after(1)))).toEqual({ matched: 3 });
  expect(fixture.paid()).toEqual(["a 1000", "b -2000", "b 5000", "w 300"]);

  // A payment that joins the settled batch is not covered by its deposit.
  const late = [sale("c", 100, card)];
  fixture.platform(late);
  fixture.journal(late);
  await fixture.run(after(1));
  expect(await fixture.cases()).toMatchObject([
    { class: "deposit_mismatch", amount: 3746, decisions: ["pay"] },
  ]);
  await fixture.resolve("B1", "pay");
  await fixture.run(after(1));
  expect([fixture.paid().length, await fixture.open()]).toEqual([5, []]);
});

// https://github.com/securo-finance/securo/issues/911
it("brings all three amounts under one bank id to the desk, and pays none", async () => {
  const fixture = reconcileFixture();
  const rows = [sale("a", 100, { method: "transfer" })];
  fixture.platform(rows);
  fixture.journal(rows);
  fixture.write(
    "bank/1",
    accountStatement(
      DAY,
      0,
      [100, 200, 300].map((amount) => ({ reference: "a", amount })),
    ),
  );
  await fixture.run();

  const [found] = await fixture.cases();
  const atBank = found.evidence
    .filter((it) => it.side === "bank")
    .map((it) => `${it.file}:${it.line} ${it.amount}`);
  expect([found.class, atBank]).toEqual([
    "duplicate",
    ["bank/1:2 100", "bank/1:3 200", "bank/1:4 300"],
  ]);
  expect(fixture.paid()).toEqual([]);
});

// https://github.com/The-Commit-Company/mint/issues/152
it("counts each row once from a file, a renamed copy and an overlapping one, however much later", async () => {
  const fixture = reconcileFixture({ lookBack: "0d" });
  const rows = ["a", "b", "c"].map((id) => sale(id, 100, { method: "transfer" }));
  const send = (name, sales) => {
    fixture.write(`platform/${name}.csv`, csv(sales));
    fixture.write(`pos/shop/${name}.csv`, csv(sales));
    fixture.write(
      `bank/${name}`,
      accountStatement(
        DAY,
        0,
        sales.map((it) => ({ reference: it.transactionSn, amount: 100 })),
      ),
    );
  };
  send("first", rows.slice(0, 2));
  await fixture.run();
  send("renamed", rows.slice(0, 2));
  const second = await fixture.run(after(1));
  expect([second.files.map((it) => it.outcome), second.payout.files]).toEqual([
    ["resent", "resent", "resent"],
    [],
  ]);

  send("overlapping", rows);
  await fixture.run(after(2));
  expect([fixture.paid(), await fixture.open()]).toEqual([["a 100", "b 100", "c 100"], []]);
});

it("follows serials and bank references, whichever side comes first", async () => {
  const sources = {
    ...SOURCES,
    bank: { ...SOURCES.bank, reference: "^NO\\.(\\d+)", ignore: "^SG\\d+" },
  };
  const fixture = reconcileFixture({ sources, journalWithin: "0d" });
  fixture.platform([sale("other", 1)]);
  fixture.journal([
    { serial: "r-1", amount: 700, paidAt: DAY },
    { ...sale("other", 1), paidAt: DAY },
  ]);
  fixture.write(
    "bank/1",
    accountStatement(DAY, 900, [
      { reference: "NO.55 ANN", amount: 700 },
      { reference: "SG000001", amount: -9 },
    ]),
  );
  await fixture.run();
  expect(await fixture.open()).toEqual(["unknown_bank_line 55", "unknown_sale shop#r-1"]);
  await fixture.resolve("shop#r-1", "pay");
  await fixture.run();

  fixture.platform([sale("a", 700, { method: "transfer", serial: "r-1", bankReference: "55" })]);
  const run = await fixture.run();
  // What was paid under the serial is not paid again under the id.
  expect(fixture.paid()).toEqual(["a 700", "other 1", "shop#r-1 -700", "shop#r-1 700"]);
  expect([run.payout.sums, await fixture.open()]).toEqual([{}, []]);
});

it("holds what any side disputes, by one minor unit or by its status", async () => {
  const fixture = reconcileFixture({ journalWithin: "0d" });
  const [transfer, usd] = [{ method: "transfer" }, { currency: "USD" }];
  const ours = [
    sale("cent", "10.00", usd),
    sale("currency", 1000),
    sale("short", 500, transfer),
    sale("recalled", 40, transfer),
    sale("wallet", 60),
  ];
  const statuses = [
    ["voided", "completed", "voided"],
    ["failed", "failed", "completed"],
    ["never", "failed", "failed"],
  ];
  const withStatus = (side) => statuses.map((it) => sale(it[0], 5, { status: it[side] }));
  fixture.platform(ours);
  fixture.platform(withStatus(1));
  fixture.journal([
    sale("cent", "10.01", usd),
    sale("currency", "10.00", usd),
    ...ours.slice(2),
    sale("voided", 5),
  ]);
  fixture.journal(withStatus(2), DAY);
  const movements = [
    ["short", 499],
    ["recalled", 40],
    ["recalled", -40],
    ["wallet", 60],
  ];
  fixture.write(
    "bank/1",
    transferNotices(
      DAY,
      movements.map(([reference, amount]) => ({ reference, amount })),
    ),
  );
  await fixture.run();

  expect(fixture.paid()).toEqual([]);
  expect(await fixture.open()).toEqual([
    "amount_mismatch cent",
    "amount_mismatch currency",
    "amount_mismatch short",
    "status_mismatch failed",
    "status_mismatch recalled",
    "status_mismatch voided",
    "unknown_bank_line recalled",
    "unknown_bank_line wallet",
  ]);
});

it("concludes nothing from a missing or refused file, and pays when it comes, past the look-back", async () => {
  const fixture = reconcileFixture({
    journalWithin: "1d",
    lookBack: "0d",
    methods: { card: { settlesWithin: "1d" } },
  });
  const [ours, byCard] = [
    [sale("a", 100), sale("b", 200)],
    [sale("c", 300, { method: "card", merchantId: "cafe" })],
  ];
  fixture.platform([...ours, ...byCard]);
  fixture.journal(byCard, DAY, "cafe");
  const broken = fixture.journal([sale("a", 100), sale("b", "200.5")], DAY);
  expect(counts(await fixture.run())).toEqual({ awaiting_journal: 2, awaiting_bank: 1 });
  expect(await fixture.cases()).toMatchObject([
    { class: "refused_file", summary: expect.stringContaining(`${broken}:3: the amount`) },
  ]);

  fixture.remove(broken);
  const second = await fixture.run(after(1));
  expect(await fixture.open()).toEqual([
    `missing_file bank file for ${DAY}`,
    `missing_file journal of shop for ${DAY}`,
  ]);
  expect(second.reversals.count).toBe(0);

  await fixture.resolve(`journal of shop for ${DAY}`, "pay");
  fixture.write("acquirer/late.csv", csv([{ reference: "c", date: after(2), amount: 300 }]));
  await fixture.run(after(2));
  expect([fixture.paid(), await fixture.open()]).toEqual([["a 100", "b 200", "c 300"], []]);
});

it("loads all of a sale's records when a refund finds some at the edge of the look-back", async () => {
  const fixture = reconcileFixture({ lookBack: "1d" });
  const transfer = (amount, day) => [sale("a", amount, { method: "transfer", paidAt: day })];
  fixture.platform(transfer(100, DAY));
  fixture.journal(transfer(100, DAY));
  fixture.write("acquirer/1.csv", csv([{ reference: "a", date: after(1), amount: 100 }]));
  await fixture.run();
  await fixture.run(after(1));

  fixture.platform(transfer(-40, after(2)));
  expect(counts(await fixture.run(after(2)))).toEqual({ matched: 1, awaiting_bank: 1 });
  expect(fixture.paid()).toEqual(["a 100"]);
});
