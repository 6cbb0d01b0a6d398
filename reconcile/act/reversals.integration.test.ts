import { expect, it } from "vitest";
import { seedRewards, seedStranded } from "../../budget/ledger/testing/seed-books.ts";
import { after, counts, csv, DAY, reconcileFixture, sale, SOURCES } from "../testing/fixture.ts";

const campaigns = { giveaway: { currency: "JPY", budget: 1_000_000, cashback: "20%" } };

function grant(fixture, ...sales) {
  const rewards = sales.map(
    ({ transactionSn, userId, amount, reward = amount / 5, lotteryWin }) => ({
      purchase: { transactionSn, userId, amount },
      rewardAmount: reward,
      lotteryWin,
      decidedAtMs: Date.parse(`${DAY}T03:00Z`),
    }),
  );
  return fixture.withBooks((books, config) =>
    seedRewards(books, "giveaway", config.campaigns.giveaway, rewards),
  );
}

const totals = (fixture) => fixture.withBooks((books) => books.totals("giveaway"));
const reversed = async (fixture) =>
  (await fixture.events("PaymentReversedEvent")).map((it) => `${it.transaction_sn} ${it.amount}`);

it("reverses a dropped acknowledgement once, with its reward, and opens a case when it turns up", async () => {
  const fixture = reconcileFixture({}, { campaigns });
  const [kept, dropped] = [sale("kept", 1000), sale("dropped", 500)];
  await grant(fixture, kept, dropped);
  fixture.platform([kept, dropped]);
  fixture.journal([kept], DAY);
  const run = await fixture.run();
  expect(run).toMatchObject({
    reversals: { count: 1, sums: { JPY: 500 } },
    campaigns: [{ costOfDay: 200, granted: 200 }],
  });

  // The platform's own record of the credit comes, and so does the sale again.
  fixture.platform([dropped, sale("dropped", -500)]);
  expect(counts(await fixture.run())).toEqual({ matched: 1, reversed: 2 });
  expect(await fixture.open()).toEqual([]);

  fixture.journal([dropped]);
  await fixture.run(after(1));
  expect([await fixture.open(), fixture.paid()]).toEqual([
    ["late_acknowledgement dropped"],
    ["kept 1000"],
  ]);
  await fixture.resolve("dropped", "pay");
  await fixture.run(after(1));
  expect([await fixture.open(), fixture.paid()]).toEqual([[], ["dropped 500", "kept 1000"]]);
  expect([await reversed(fixture), (await totals(fixture)).takenBack]).toEqual([
    ["dropped 500"],
    100,
  ]);
});

it("reverses nothing that it is not sure of", async () => {
  const named = { side: "merchant", format: "csv", complete: "onArrival" };
  const sources = {
    ...SOURCES,
    daily: { ...named, files: "daily/{merchant}-{day}.csv" },
    stores: { ...named, files: "stores/{merchant}/{day}-*.csv" },
  };
  const fixture = reconcileFixture({ sources, journalWithin: "0d" });
  const at = (merchantId) => sale(`at-${merchantId}`, 10, { merchantId });
  const others = ["unvouched", "stale", "chain", "two-feeds", "sure"].map(at);
  const doubtful = [
    sale("0042", 20),
    sale("refunded", 30),
    sale("refunded", -30),
    sale("nobody", 40, { userId: "" }),
  ];
  fixture.platform([
    ...others,
    ...doubtful,
    sale("unsettled", 50, { method: "card" }),
    sale("pending", 60),
  ]);
  fixture.journal(
    [sale("42", 20, { status: "completed" }), sale("pending", 60, { status: "processing" })],
    DAY,
  );
  fixture.journal(
    [sale("x", 1, { merchantId: "unvouched", status: "failed" })],
    undefined,
    "unvouched",
  );
  const nothing = csv([], ["transactionSn", "amount", "paidAt"]);
  fixture.write(
    `daily/stale-${DAY}.csv`,
    csv([{ ...at("stale"), transactionSn: "old", paidAt: after(-1) }]),
  );
  fixture.write(`stores/chain/${DAY}-north.csv`, nothing);
  fixture.write(`daily/two-feeds-${DAY}.csv`, nothing);
  fixture.journal([], after(-1), "two-feeds");
  fixture.write(`daily/sure-${DAY}.csv`, nothing);

  await fixture.run();
  expect(await reversed(fixture)).toEqual(["at-sure 10"]);
  expect((await fixture.cases())[0].summary).toContain(
    `it is sent for the day ${DAY}, but its rows are of ${after(-1)}`,
  );
});

it("waits for the next day's journal before it reverses a sale near midnight", async () => {
  const fixture = reconcileFixture();
  const paidAt = `${DAY} 23:59:59`;
  fixture.platform([sale("slow-till", 100, { paidAt }), sale("dropped", 200, { paidAt })]);
  fixture.journal([], DAY);
  expect(counts(await fixture.run())).toEqual({ awaiting_journal: 2 });

  fixture.journal([sale("slow-till", 100, { paidAt: `${after(1)} 00:00:02` })], after(1));
  fixture.platform([sale("declined", 1, { paidAt: after(1), status: "failed" })]);
  await fixture.run(after(1));
  expect([fixture.paid(), await reversed(fixture)]).toEqual([["slow-till 100"], ["dropped 200"]]);
});

it.each([{ maxCount: 2 }, { maxSum: 299 }])(
  "holds every reversal for a person past a day's cap of %o",
  async (reversals) => {
    const fixture = reconcileFixture({ reversals });
    fixture.journal([], DAY);
    fixture.platform([sale("a", 100)]);
    await fixture.run();
    // A second run of the same night has only what the first left of the cap.
    fixture.platform([sale("b", 100), sale("c", 100)]);
    await fixture.run();
    expect(await fixture.open()).toEqual(["reversal_held b", "reversal_held c"]);

    await fixture.resolve("b", "reverse");
    await fixture.run(after(1));
    expect([await reversed(fixture), await fixture.open()]).toEqual([
      ["a 100", "b 100"],
      ["reversal_held c"],
    ]);
    expect((await fixture.cases("resolved"))[0].trail.map((it) => it.action)).toEqual([
      "opened",
      "resolved",
      "carried_out",
    ]);
  },
);

it("checks cashback against the rules, and pays lost grants from stranded money, once", async () => {
  const rules = { ...campaigns.giveaway, lottery: { oneIn: 40, max: 900 } };
  const fixture = reconcileFixture({}, { campaigns: { giveaway: rules } });
  const promised = (id, rewardAmount, rewardOutcome = "granted") =>
    sale(id, 1000, { rewardOutcome, rewardAmount });
  const lost = [
    promised("lost", 200),
    promised("unfunded", 900),
    promised("greedy", 901),
    promised("waiting", 200, "pending"),
  ];
  const booked = [
    promised("again", 200),
    promised("won", 900),
    promised("short", 199),
    promised("inflated", 400),
  ];
  await grant(
    fixture,
    booked[0],
    { ...booked[1], reward: 900, lotteryWin: true },
    { ...booked[2], reward: 199 },
    { ...booked[3], amount: 2000 },
  );
  await fixture.withBooks((books) => seedStranded(books, "giveaway", 500));
  fixture.platform([...lost, ...booked]);
  fixture.journal([...lost, ...booked], DAY);

  const open = [
    "cashback_mismatch inflated",
    "cashback_mismatch short",
    "lost_grant greedy",
    "lost_grant unfunded",
  ];
  for (const day of [DAY, after(1)]) {
    await fixture.run(day);
    expect(await fixture.open()).toEqual(open);
    expect(await totals(fixture)).toMatchObject({ stranded: 300, paidFromStranded: 200 });
  }
  expect((await fixture.cases()).slice(2).map((it) => it.summary.split("; ")[1])).toEqual([
    "that is more than the rules allow",
    "there is not enough stranded money to pay it",
  ]);
  expect(fixture.paid()).toHaveLength(8);
});

it("leaves uncertain sales to a person: a resolved look-alike, a repeated serial, a voided sale, an unpaid card", async () => {
  const fixture = reconcileFixture({
    journalWithin: "0d",
    methods: { card: { settlesWithin: "0d" } },
  });
  const voided = (id, time) => [
    sale(id, 9, { status: "paid" }),
    sale(id, 9, { status: "voided", paidAt: `${DAY} ${time}` }),
  ];
  const both = [...voided("later", "12:05:00"), ...voided("unordered", "12:00:00")];
  fixture.platform([
    sale("0042", 500),
    sale("A", 600, { serial: 7 }),
    sale("B", 700, { serial: 7 }),
    sale("card", 5, { method: "card" }),
  ]);
  fixture.platform(both);
  fixture.journal(both);
  fixture.journal(
    [sale("42", 500), sale("", 600, { serial: 7 }), sale("", 700, { serial: 7 })],
    DAY,
  );
  fixture.write(
    "acquirer/1.csv",
    csv([{ reference: "card", date: DAY, amount: 5, status: "failed" }]),
  );
  await fixture.run();
  await fixture.resolve("42", "pay");
  await fixture.run();
  await fixture.run();

  expect([await reversed(fixture), fixture.paid()]).toEqual([[], ["42 500"]]);
  expect(await fixture.open()).toEqual([
    "duplicate shop#7",
    "duplicate unordered",
    "status_mismatch card",
    "unacknowledged 0042",
    "unacknowledged A",
    "unacknowledged B",
  ]);
  expect((await fixture.cases())[2].decisions).toEqual(["pay", "dismiss"]);
});

it("reverses no sale whose refund is in a later export, or may be in one that is missing", async () => {
  const payments = { ...SOURCES.payments, files: "platform/{day}.csv" };
  const fixture = reconcileFixture({ sources: { ...SOURCES, payments } });
  fixture.write(
    `platform/${DAY}.csv`,
    csv([sale("x", 100), sale("y", 200, { merchantId: "cafe" })]),
  );
  fixture.write(`platform/${after(2)}.csv`, csv([sale("x", -100, { paidAt: after(2) })]));
  fixture.journal([], DAY);
  await fixture.run();
  fixture.journal([], DAY, "cafe");
  expect(counts(await fixture.run(after(1)))).toMatchObject({ awaiting_platform: 1 });
  expect(await reversed(fixture)).toEqual([]);
});
