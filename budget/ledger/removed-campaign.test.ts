import { expect, it } from "vitest";
import { call, campaignAt, startBudget } from "../../test/support/budget.ts";

const buy = (transactionSn, more = {}) => ({ transactionSn, userId: "u", amount: 1000, ...more });
const tookBack = (rewardAmount) => ({ outcome: "refunded", rewardAmount });

it("refunds a campaign that has left the config, also after restarts and an empty Redis", async () => {
  await using budget = await startBudget();
  const rules = { lottery: { oneIn: 1e9, max: 5000, tiers: { lucky: 1 } } };
  const { name, ...first } = await budget.campaign(rules);
  const original = budget.config().campaigns[name];
  for (const id of "abc") await first.reward(buy(id));
  await first.reward(buy("win", { tier: "lucky" }));
  await budget.booked(name);
  budget.reconfigure({ campaigns: {} });

  expect(await first.refund("a", { refundId: "r", amount: 500 })).toEqual(tookBack(100));
  // The refund forfeits half of the win, on the terms that it was drawn under.
  expect(await budget.wallet("u")).toEqual({ JPY: { accrued: 0, credited: 1000 } });

  async function restart(between = async () => {}) {
    await budget.sidecar.stop();
    await budget.ledger.stop();
    await between();
    await budget.startLedger();
    budget.sidecar = await budget.addSidecar();
    return campaignAt(budget.sidecar.url, name);
  }
  expect(await (await restart()).refund("b", { refundId: "r" })).toEqual(tookBack(200));

  const past = await restart(() => budget.redis.flushall());
  expect(await past.refund("c", { refundId: "r" })).toEqual(tookBack(200));
  expect(await past.refund("b", { refundId: "r" })).toEqual(tookBack(200));
  expect(await past.refund("never", { refundId: "r" })).toMatchObject({ outcome: "voided" });
  expect(await budget.wallet("u")).toEqual({ JPY: { accrued: 0, credited: 300 } });

  const granted = { outcome: "granted", rewardAmount: 200 };
  expect([await past.reward(buy("a")), await past.recorded("a")]).toEqual([granted, granted]);
  for (const answer of [await past.reward(buy("new")), await past.quote(buy("new"))]) {
    expect(answer).toMatchObject({ status: 404, code: "unknown_campaign" });
  }
  expect(await budget.books.totals(name)).toMatchObject({ granted: 300, stranded: 0 });

  budget.changeCampaign(name, { currency: "JPY", budget: original.budget, cashback: "20%" });
  expect(await past.reward(buy("new"))).toEqual(granted);
  await budget.booked(name);
  expect(await budget.verify()).toMatchObject({ ok: true });
});

it("answers 404 to a refund in a campaign that never was, and 503 while the ledger cannot say", async () => {
  await using budget = await startBudget();
  for (const name of ["typo", "a%2F..%2Fb"]) {
    const answer = await campaignAt(budget.sidecar.url, name).refund("t", { refundId: "r" });
    expect(answer).toMatchObject({ status: 404, code: "unknown_campaign" });
  }
  expect(await budget.redis.keys("*")).toEqual([]);

  await budget.ledger.stop();
  const url = `${budget.sidecar.url}/v1/campaigns/typo/rewards/t/refunds`;
  expect((await call(url, { refundId: "r" })).status).toBe(503);
});
