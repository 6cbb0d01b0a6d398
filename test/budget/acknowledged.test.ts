// A refund, void, pause or resume that was answered with 200 survives the loss of Redis.
import { expect, it } from "vitest";
import { call, startBudget } from "../support/budget.ts";

const buy = (transactionSn, amount = 1000) => ({ transactionSn, userId: "u", amount });
const refunded = (rewardAmount) => ({ outcome: "refunded", rewardAmount });
const PAUSED = { outcome: "inactive", rewardAmount: 0, reason: "paused" };

it("acknowledges no refund, void or pause while the ledger is down, and their replays hold", async () => {
  await using budget = await startBudget();
  const campaign = await budget.campaign();
  await campaign.reward(buy("returned", 2_500_000));
  await budget.ledger.stop();

  // Each is asked for twice, since the second request finds what the first left in Redis.
  for (const path of ["/rewards/returned/refunds", "/rewards/unused/refunds", "/pause"]) {
    for (let times = 0; times < 2; times++) {
      const answer = await call(campaign.url + path, { refundId: "r" });
      expect(answer).toMatchObject({ status: 503, body: { code: "unavailable" } });
      expect(answer.body.detail).toContain("the ledger has yet to store");
    }
  }
  await budget.restartRedisEmpty();
  await budget.startLedger();

  expect(await campaign.refund("returned", { refundId: "r" })).toEqual(refunded(500_000));
  expect(await budget.wallet("u")).toEqual({ JPY: { accrued: 0, credited: 0 } });
});

it("has each change in the books by the time that it is acknowledged", async () => {
  await using budget = await startBudget();
  const campaign = await budget.campaign();
  const totals = () => budget.books.totals(campaign.name);
  await campaign.reward(buy("returned", 2_500_000));

  await campaign.refund("returned", { refundId: "part", amount: 500_000 });
  expect(await totals()).toMatchObject({ granted: 400_000 });
  await campaign.refund("returned", { refundId: "rest" });
  expect(await totals()).toMatchObject({ granted: 0 });
  await campaign.refund("unused", { refundId: "void" });
  expect(await budget.books.rewardsFor(["unused"])).toMatchObject([{ outcome: "voided" }]);
  await campaign.pause();
  expect(await totals()).toMatchObject({ status: "paused" });
  await campaign.resume();
  expect(await totals()).toMatchObject({ status: "open" });
  await campaign.pause();

  await budget.restartRedisEmpty();
  expect(await campaign.status()).toMatchObject({ status: "paused", granted: 0 });
  expect(await campaign.reward(buy("unused"))).toMatchObject({ outcome: "voided" });
  expect(await campaign.refund("returned", { refundId: "rest" })).toEqual(refunded(400_000));
});

it("stops grants at once on a pause that it cannot yet acknowledge", async () => {
  await using budget = await startBudget();
  const campaign = await budget.campaign();
  await budget.ledger.stop();
  await campaign.unconfirmedPause();
  expect(await campaign.reward(buy("a"))).toEqual(PAUSED);

  await budget.startLedger();
  expect(await campaign.pause()).toMatchObject({ status: "paused" });
  await budget.ledger.stop();
  expect((await call(`${campaign.url}/resume`, {})).status).toBe(503);
});

it("repeats an acknowledged refund without the ledger, but acknowledges no later one", async () => {
  await using budget = await startBudget();
  const campaign = await budget.campaign();
  for (const id of "ab") await campaign.reward(buy(id));
  await campaign.refund("a", { refundId: "r" });
  await budget.ledger.stop();
  await campaign.unconfirmedRefund("b", { refundId: "r" });

  expect(await campaign.refund("a", { refundId: "r" })).toEqual(refunded(200));
  // Nothing is left of "b" to take back, but only because of a refund that could still be lost.
  expect((await call(`${campaign.url}/rewards/b/refunds`, { refundId: "void" })).status).toBe(503);
});
