// A real sidecar grants fixed rewards and cashback by tier and method, and a night's run checks them.
import { sql } from "kysely";
import { afterAll, beforeAll, expect, it } from "vitest";
import { sqliteFile } from "../../budget/ledger/index.ts";
import { seedStranded } from "../../budget/ledger/testing/seed-books.ts";
import { campaignAt, startBudget } from "../../test/support/budget.ts";
import { addDays, dayAt } from "../days.ts";
import { reconcileFixture, sale } from "../testing/fixture.ts";

const rules = {
  currency: "JPY",
  budget: 1e6,
  fixedReward: 500,
  minPurchase: 3000,
  cashbackByTier: { premium: "30%" },
  methods: { include: ["wallet", "QR"] },
};
const day = addDays(dayAt(Date.now(), "Asia/Tokyo"), -1);
const paidAt = `${day} 12:00:00`;

// What the checkout told the sidecar, and then the method in the platform's export.
const PURCHASES = {
  fixed: [{ method: "wallet" }, "Wallet"],
  premium: [{ method: "wallet", tier: "premium" }, "wallet"],
  "other-name": [{ method: "QR" }, "wallet"],
  "no-reward": [{ method: "points" }, "points"],
  "false-method": [{ method: "wallet" }, "points"],
};

let budget;
beforeAll(async () => {
  budget = await startBudget({ giveaway: rules });
  const campaign = campaignAt(budget.sidecar.url, "giveaway");
  const purchase = { userId: "ann", amount: 4000, purchasedAt: `${day}T12:00:00+09:00` };
  for (const [transactionSn, [told]] of Object.entries(PURCHASES)) {
    await campaign.reward({ transactionSn, ...purchase, ...told });
  }
  // A ledger books all that is left as it stops.
  await budget.ledger.stop();
  await seedStranded(budget.books, "giveaway", 50_000);
});
afterAll(() => budget.stop());

async function nightWith(changes, lost = []) {
  const campaigns = { giveaway: { ...rules, ...changes } };
  const fixture = reconcileFixture({ methods: { points: { bank: false } } }, { campaigns });
  fixture.write("data/.keep", "");
  await sql`vacuum into ${sqliteFile(fixture.dataDir)}`.execute(budget.books.db);
  const sales = [
    ...Object.entries(PURCHASES).map(([id, [, method]]) => sale(id, 4000, { paidAt, method })),
    ...lost.map(([id, rewardAmount, method]) =>
      sale(id, 4000, { paidAt, method, rewardOutcome: "granted", rewardAmount }),
    ),
  ];
  fixture.platform(sales);
  fixture.journal(sales, day);
  await fixture.run(day);
  return fixture;
}

const casesOf = async (fixture) =>
  (await fixture.cases()).map(({ subject, summary }) => `${subject}: ${summary}`).toSorted();
const FALSE_METHOD =
  "false-method: giveaway granted JPY 500 for a payment by wallet, but it was paid by points";

it("opens a case for each reward that the fixed sum, the tier or the methods do not give", async () => {
  const changes = { cashbackByTier: { premium: "25%" }, methods: { exclude: ["QR"] } };
  expect(await casesOf(await nightWith({ ...changes, fixedReward: 400 }))).toEqual([
    FALSE_METHOD,
    expect.stringMatching(/^fixed: giveaway granted JPY 500: its rules give JPY 400,/),
    expect.stringMatching(/^other-name: giveaway granted JPY 500: its rules give JPY 0,/),
    expect.stringMatching(/^premium: giveaway granted JPY 1,200: its rules give JPY 1,000,/),
  ]);
});

it("accepts the rewards that they give, and pays only the lost grants that fit them", async () => {
  const fixture = await nightWith({}, [
    ["lost-fixed", 500, "wallet"],
    ["lost-premium", 1200, "wallet"],
    ["lost-greedy", 1201, "wallet"],
    ["lost-points", 500, "points"],
  ]);
  // The next run sees a lost grant that was paid as a booked reward.
  await fixture.run(day);
  expect(await casesOf(fixture)).toEqual([
    FALSE_METHOD,
    expect.stringMatching(/^lost-greedy: .* that is more than the rules allow$/),
    expect.stringMatching(/^lost-points: .* the campaign gives nothing for a payment by points$/),
  ]);
  const paid = (await fixture.events("RewardGrantedEvent")).filter((it) => it.recovered_by);
  expect(paid.map((it) => [it.transaction_sn, it.reward_amount])).toEqual([
    ["lost-fixed", 500],
    ["lost-premium", 1200],
  ]);
});
