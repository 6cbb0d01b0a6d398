// Fixed rewards, cashback by tier and rules by payment method, from the request to the books.
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { showMoney } from "../../contracts/money.ts";
import { describeOffer } from "../../contracts/wording/campaigns.ts";
import { startBudget } from "../../test/support/budget.ts";

let budget;
beforeAll(async () => {
  budget = await startBudget();
});
afterAll(() => budget.stop());

const buy = (transactionSn, amount, more = {}) => ({ transactionSn, userId: "u", amount, ...more });
const granted = (rewardAmount) => ({ outcome: "granted", rewardAmount });
const wrongMethod = { outcome: "inactive", rewardAmount: 0, reason: "method" };
const fixed = { cashback: undefined, fixedReward: 500 };
const tiers = { cashbackByTier: { premium: "30%", staff: "0%" } };

async function moved(campaign) {
  await budget.booked(campaign.name);
  const events = await budget.events(campaign.name);
  return events
    .filter(({ type }) => /^Reward(Granted|Reversed)/.test(type))
    .map(({ type, reward_amount: sum }) => (type === "RewardGrantedEvent" ? sum : -sum));
}

it.each([
  [fixed, { amount: 100 }, granted(500)],
  [fixed, { amount: 90_000 }, granted(500)],
  [fixed, { amount: undefined, rewardAmount: 70 }, granted(70)],
  [{ ...fixed, maxPerPayment: 300 }, {}, granted(300)],
  [tiers, { tier: "premium", amount: 1003 }, granted(300)],
  [tiers, { tier: "staff" }, granted(0)],
  [tiers, { tier: "toString" }, granted(200)],
  [{ ...fixed, ...tiers }, { tier: "premium" }, granted(300)],
  [{ ...fixed, ...tiers }, { tier: "basic" }, granted(500)],
  [{ methods: { include: ["wallet"] } }, { method: "wallet" }, granted(200)],
  [{ methods: { include: ["wallet"] } }, { method: "toString" }, wrongMethod],
  [{ methods: { exclude: ["card"] } }, { method: "card" }, wrongMethod],
  [{ methods: { exclude: ["card"] } }, { method: "bank" }, granted(200)],
])("gives, under %j, a purchase with %j what its quote says", async (rules, more, answer) => {
  const campaign = await budget.campaign(rules);
  const purchase = buy("t", 1000, more);
  expect(await campaign.quote(purchase)).toEqual(answer);
  expect(await campaign.reward(purchase)).toEqual(answer);
  await budget.booked(campaign.name);
  expect(await campaign.recorded("t")).toEqual(answer);
});

it("tries all three rules in shadow mode, and books nothing", async () => {
  const methods = { exclude: ["card"] };
  const campaign = await budget.campaign({ ...fixed, ...tiers, methods, mode: "shadow" });
  for (const [id, more, answer] of [
    ["a", { method: "wallet" }, granted(500)],
    ["b", { method: "wallet", tier: "premium" }, granted(300)],
    ["c", { method: "card" }, wrongMethod],
  ]) {
    const trial = async () => (await campaign.reward(buy(id, 1000, more))).shadow;
    await expect.poll(trial).toEqual(answer);
  }
  await campaign.refund("a", { refundId: "r", amount: 500 });
  await expect.poll(campaign.status).toMatchObject({ granted: 0, shadow: { granted: 550 } });
});

it("refuses a retry with another tier or method, also after Redis has lost everything", async () => {
  await using own = await startBudget();
  const campaign = await own.campaign({ ...tiers, methods: { include: ["wallet", "bank"] } });
  const [paid, refused] = [
    buy("a", 1000, { method: "wallet" }),
    buy("b", 1000, { method: "card" }),
  ];
  async function expectFirstAnswers() {
    expect(await campaign.reward(paid)).toEqual(granted(200));
    expect(await campaign.reward(refused)).toEqual(wrongMethod);
    for (const [again, field] of [
      [{ ...paid, tier: "premium" }, "tier"],
      [{ ...paid, method: "bank" }, "method"],
      [{ ...paid, method: undefined }, "method"],
      [{ ...refused, method: "wallet" }, "method"],
    ]) {
      expect(await campaign.reward(again)).toMatchObject({ code: "id_reused", field });
    }
    expect(await campaign.status()).toMatchObject({ granted: 200 });
  }
  await expectFirstAnswers();
  await own.booked(campaign.name);
  await own.restartRedisEmpty();
  await expectFirstAnswers();
});

describe("a fixed reward", () => {
  it.each([
    [0, [1000, 1000, 2000], [125, 125, 250]],
    [0, [3999], [500]],
    [3000, [1000, 1, 2999], [125, 375, 0]],
    [3000, [1, 1000], [1, 499]],
    [3000, [undefined], [500]],
  ])("on 4,000 with a minimum of %i, after refunds of %j, loses %j", async (min, sums, lost) => {
    const campaign = await budget.campaign({ ...fixed, minPurchase: min });
    await campaign.reward(buy("t", 4000));
    const takenBack = [];
    for (const [n, amount] of sums.entries()) {
      takenBack.push((await campaign.refund("t", { refundId: `r${n}`, amount })).rewardAmount);
    }
    expect(takenBack).toEqual(lost);
    expect(await moved(campaign)).toEqual([500, ...lost.filter(Boolean).map((sum) => -sum)]);
    expect(await campaign.status()).toMatchObject({ granted: 0 });
  });

  it("is refunded by the minimum that it was granted under", async () => {
    const campaign = await budget.campaign({ ...fixed, minPurchase: 3000 });
    await campaign.reward(buy("t", 4000));
    budget.changeCampaign(campaign.name, { minPurchase: 0 });
    const answer = await campaign.refund("t", { refundId: "r", amount: 2000 });
    expect(answer.rewardAmount).toBe(500);
  });

  it("is taken back by a refund that came before the purchase, which frees the cap", async () => {
    const campaign = await budget.campaign({ ...fixed, minPurchase: 3000, maxPerUser: 500 });
    await campaign.refund("t", { refundId: "r", amount: 2000 });
    await campaign.reward(buy("t", 4000));
    expect(await moved(campaign)).toEqual([500, -500]);
    expect(await campaign.reward(buy("next", 4000))).toEqual(granted(500));
  });

  it("is reduced by caps, and closes the campaign when it no longer fits", async () => {
    const campaign = await budget.campaign({ ...fixed, budget: 1500, maxPerUser: 700 });
    const answers = [];
    for (const [n, userId] of ["u", "u", "u", "v", "w"].entries()) {
      const { outcome, rewardAmount } = await campaign.reward(buy(`t${n}`, 1000, { userId }));
      answers.push(rewardAmount || outcome);
    }
    expect(answers).toEqual([500, 200, "capped", 500, "exhausted"]);
    expect(await campaign.status()).toMatchObject({ status: "closed", granted: 1200 });
  });

  it("is the least that a lottery win pays", async () => {
    const campaign = await budget.campaign({ ...fixed, lottery: { oneIn: 1, max: 5000 } });
    expect(await campaign.reward(buy("small", 100))).toEqual(granted(500));
    expect(await campaign.reward(buy("large", 2000))).toEqual(granted(2000));
  });
});

it("takes a tier's cashback back in proportion, even below the minimum", async () => {
  const campaign = await budget.campaign({ ...fixed, ...tiers, minPurchase: 3000 });
  await campaign.reward(buy("t", 4000, { tier: "premium" }));
  await campaign.refund("t", { refundId: "r", amount: 2000 });
  expect(await moved(campaign)).toEqual([1200, -600]);
});

it.each([
  [{ cashback: "0.07%", lottery: { oneIn: 1000, max: 1 } }, "0.07% back, 1 in 1,000 wins"],
  [{ methods: { exclude: ["card", "bank"] } }, "20% back; not paid by card or bank"],
  [{ cashback: undefined }, "what the checkout names"],
  [
    { ...fixed, ...tiers, minPurchase: 3000, methods: { include: ["wallet"] } },
    "JPY 500 a purchase, 30% back for premium, 0% back for staff; on JPY 3,000 or more; paid by wallet",
  ],
])("describes %j in its status", async (rules, words) => {
  const { offer } = await (await budget.campaign(rules)).status();
  expect(describeOffer(offer, (amount) => showMoney(amount, "JPY"))).toBe(words);
});
