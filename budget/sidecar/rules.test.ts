import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startBudget } from "../../test/support/budget.ts";
import { secrets } from "../../test/support/fixtures.ts";
import { wins } from "../rules/lottery.ts";

let budget;
beforeAll(async () => {
  budget = await startBudget();
});
afterAll(() => budget.stop());

let count = 0;
const buy = (amount, more = {}) => ({ transactionSn: `t${++count}`, userId: "u", amount, ...more });
const summaryOf = ({ outcome, rewardAmount, reason }) =>
  reason ?? (outcome === "granted" ? rewardAmount : outcome);
const reward = async (campaign, purchase) => summaryOf(await campaign.reward(purchase));

/** Asks for each in turn. Without a lottery, a quote must predict every answer. */
async function answersTo(campaign, purchases) {
  const answers = [];
  for (const purchase of purchases) {
    const quote = await campaign.quote(purchase);
    expect(await campaign.reward(purchase)).toEqual(quote);
    answers.push(summaryOf(quote));
  }
  return answers;
}

// The clock is read once, so that a midnight during a test moves none of its days.
const startMs = Date.now();

/** A time of day in Tokyo, some days ago. */
function tokyo(daysAgo, time) {
  const day = new Date(startMs + 9 * 3_600_000 - daysAgo * 86_400_000).toISOString().slice(0, 10);
  return { purchasedAt: `${day}T${time}+09:00` };
}

describe("who earns a reward", () => {
  it("depends on the purchase's time, in the campaign's zone", async () => {
    const dates = {
      timeZone: "Asia/Tokyo",
      startsAt: "2018-12-04 09:00",
      endsAt: "2018-12-14 00:00",
    };
    const times = ["03T23:59:59.999Z", "04T00:00:00Z", "13T23:59:59+09:00", "13T15:00:00Z"];
    const purchases = [
      ...times.map((time) => buy(100, { purchasedAt: `2018-12-${time}` })),
      buy(100),
    ];
    const answers = await answersTo(await budget.campaign(dates), purchases);
    expect(answers).toEqual(["not_started", 20, 20, "ended", "ended"]);
  });

  it("depends on the amount and the merchant", async () => {
    const merchants = { include: ["a", "b"], exclude: ["b"] };
    const at = (merchantId) => buy(500, { merchantId });
    const purchases = [buy(499, { merchantId: "a" }), ...["a", "b", "A", "toString"].map(at)];
    const answers = await answersTo(
      await budget.campaign({ minPurchase: 500, merchants }),
      purchases,
    );
    expect(answers).toEqual(["below_minimum", 100, "merchant", "merchant", "merchant"]);
  });
});

describe("caps", () => {
  it("trim a reward, and say capped only when nothing is left", async () => {
    const campaign = await budget.campaign({ maxPerPayment: 150, maxPerUser: 250 });
    const purchases = [buy(4), buy(1000), buy(1000), buy(1000), buy(1000, { userId: "v" })];
    expect(await answersTo(campaign, purchases)).toEqual([0, 150, 100, "capped", 150]);
  });

  it("start afresh at the zone's midnight, for a user and for the daily budget", async () => {
    const campaign = await budget.campaign({
      timeZone: "Asia/Tokyo",
      maxPerUserPerDay: 300,
      dailyBudget: 400,
    });
    const purchases = [
      buy(1000, tokyo(2, "08:59:00")),
      buy(1000, tokyo(1, "00:00:00")),
      buy(1000, tokyo(2, "23:59:59")),
      buy(1000, { ...tokyo(2, "09:01:00"), userId: "v" }),
      buy(1000, { ...tokyo(2, "12:00:00"), userId: "w" }),
      buy(1000, tokyo(8, "00:00:00")),
    ];
    expect(await answersTo(campaign, purchases)).toEqual([
      200,
      200,
      100,
      100,
      "capped",
      "too_late",
    ]);
    expect(await campaign.status()).toMatchObject({ status: "open" });
  });

  it("give no day a second budget when the time zone changes", async () => {
    const campaign = await budget.campaign({ timeZone: "Asia/Tokyo", dailyBudget: 200 });
    const atNoon = () => buy(1000, tokyo(2, "12:00:00"));
    expect(await reward(campaign, atNoon())).toBe(200);
    budget.changeCampaign(campaign.name, { timeZone: "UTC" });
    expect(await reward(campaign, atNoon())).toBe("capped");
  });

  it("hold for any identifier that the caller passes", async () => {
    const caps = [
      { per: "deviceId", max: 300, optional: true },
      { per: "merchantId", max: 50, optional: true },
    ];
    const on = (userId, deviceId) => buy(1000, { userId, identifiers: { deviceId } });
    const purchases = [
      on("a", "d"),
      on("b", "d"),
      on("c", "d"),
      on("c", "e"),
      buy(1000, { merchantId: "m" }),
    ];
    expect(await answersTo(await budget.campaign({ caps }), purchases)).toEqual([
      200,
      100,
      "capped",
      200,
      50,
    ]);
  });

  it("count a user's earlier rewards when added while the campaign runs", async () => {
    const campaign = await budget.campaign();
    await campaign.reward(buy(1000));
    budget.changeCampaign(campaign.name, { cashback: "50%", maxPerUser: 600 });
    expect(await answersTo(campaign, [buy(200), buy(1000)])).toEqual([100, 300]);
  });
});

describe("refunds", () => {
  it("take back their portion once, and free the budget and the caps", async () => {
    const campaign = await budget.campaign({ maxPerUser: 200 });
    await campaign.reward(buy(1000, { transactionSn: "t" }));
    const refund = (refundId, amount?) => campaign.refund("t", { refundId, amount });
    const racing = await Promise.all([refund("a", 300), refund("b", 100), refund("a", 300)]);
    expect(racing.map((answer) => answer.rewardAmount)).toEqual([60, 20, 60]);
    expect(await refund("a", 301)).toMatchObject({ status: 409, field: "amount" });
    expect(await refund("rest")).toEqual({ outcome: "refunded", rewardAmount: 120 });
    expect(await refund("more", 5)).toEqual({ outcome: "refunded", rewardAmount: 0 });

    expect(await campaign.status()).toMatchObject({ granted: 0, remaining: 1_000_000 });
    expect(await campaign.recorded("t")).toEqual({ outcome: "granted", rewardAmount: 200 });
    expect(await answersTo(campaign, [buy(5000)])).toEqual([200]);
  });

  it("leave a tombstone when they overtake the request for the reward", async () => {
    const campaign = await budget.campaign();
    const voided = { outcome: "voided", rewardAmount: 0 };
    expect(await campaign.refund("t", { refundId: "r" })).toEqual(voided);
    expect(await campaign.reward(buy(1000, { transactionSn: "t" }))).toEqual(voided);
  });

  it("cost only their portion when a partial one overtakes the request for the reward", async () => {
    const campaign = await budget.campaign({ maxPerUser: 250 });
    const early = await campaign.refund("t", { refundId: "r", amount: 250 });
    expect(early).toEqual({ outcome: "refunded", rewardAmount: 0 });
    expect(await campaign.recorded("t")).toMatchObject({ code: "unknown_transaction" });
    const purchase = buy(1000, { transactionSn: "t" });
    expect(await Promise.all([1, 2].map(() => reward(campaign, purchase)))).toEqual([200, 200]);
    await budget.booked(campaign.name);
    expect(await campaign.status()).toMatchObject({ granted: 150, stranded: 0 });
    expect(await answersTo(campaign, [buy(1000)])).toEqual([100]);
  });

  it("void a reward when partial ones that overtake it add up to the purchase", async () => {
    const campaign = await budget.campaign();
    for (const refundId of "ab") await campaign.refund("t", { refundId, amount: 500 });
    await campaign.pause();
    expect(await reward(campaign, buy(1000, { transactionSn: "t" }))).toBe("voided");
    expect(summaryOf(await campaign.recorded("t"))).toBe("voided");
  });
});

describe("the lottery", () => {
  const lottery = { oneIn: 2, max: 5000 };
  /** A purchase whose draw is known. */
  function purchaseThatDraws(campaign, toWin, amount, more = {}) {
    for (;;) {
      const purchase = buy(amount, more);
      if (wins(secrets.SURGEGATE_DRAW_KEY, campaign.name, purchase.transactionSn, 2) === toWin)
        return purchase;
    }
  }

  it("refunds a winner up to its limit, in place of the cashback, at the odds of their tier", async () => {
    const campaign = await budget.campaign({ lottery: { ...lottery, tiers: { gold: 1 } } });
    expect(await reward(campaign, purchaseThatDraws(campaign, true, 1000))).toBe(1000);
    expect(await reward(campaign, purchaseThatDraws(campaign, true, 8000))).toBe(5000);
    expect(
      await reward(campaign, purchaseThatDraws(campaign, false, 1000, { tier: "constructor" })),
    ).toBe(200);
    expect(await reward(campaign, purchaseThatDraws(campaign, false, 1000, { tier: "gold" }))).toBe(
      1000,
    );
  });

  it("pays a winner the cashback when that is above the limit, and a forfeit takes none of it", async () => {
    const campaign = await budget.campaign({ lottery });
    expect(await campaign.quote(buy(40_000))).toMatchObject({ lottery: { prize: 8000 } });
    const [loser, winner] = [
      purchaseThatDraws(campaign, false, 40_000),
      purchaseThatDraws(campaign, true, 40_000),
    ];
    expect(await reward(campaign, loser)).toBe(8000);
    expect(await reward(campaign, winner)).toBe(8000);

    await campaign.refund(loser.transactionSn, { refundId: "r" });
    await budget.booked(campaign.name);
    const half = await campaign.refund(winner.transactionSn, { refundId: "r", amount: 20_000 });
    expect(half).toMatchObject({ rewardAmount: 4000 });
    expect(await campaign.status()).toMatchObject({ granted: 4000 });
  });

  it("gives the same quote to a purchase that will win and one that will lose", async () => {
    const campaign = await budget.campaign({ lottery });
    const expected = { outcome: "granted", rewardAmount: 200, lottery: { oneIn: 2, prize: 1000 } };
    expect(await campaign.quote(purchaseThatDraws(campaign, true, 1000))).toEqual(expected);
    expect(await campaign.quote(purchaseThatDraws(campaign, false, 1000))).toEqual(expected);
    expect(await campaign.status()).toMatchObject({ granted: 0 });
  });

  it("gains nothing for someone who loses, cancels and buys again", async () => {
    const campaign = await budget.campaign({ lottery });
    const buyAndCancel = async (purchase) => {
      const rewardAmount = await reward(campaign, purchase);
      await campaign.refund(purchase.transactionSn, { refundId: "r" });
      return rewardAmount;
    };
    expect(await buyAndCancel(purchaseThatDraws(campaign, false, 1000))).toBe(200);
    expect(await buyAndCancel(purchaseThatDraws(campaign, true, 1000))).toBe(200);
    expect(await campaign.quote(buy(1000))).toEqual({ outcome: "granted", rewardAmount: 200 });
    await budget.booked(campaign.name);
    await budget.redis.del(`campaign:state:{${campaign.name}}`);

    // A tiny purchase does not clear the loss, and a larger purchase draws only for what is above it.
    expect(await reward(campaign, purchaseThatDraws(campaign, true, 10))).toBe(2);
    expect(await reward(campaign, purchaseThatDraws(campaign, true, 3000))).toBe(2010);
    expect(await reward(campaign, purchaseThatDraws(campaign, true, 1000))).toBe(1000);
  });

  it("gives no draw back for a refund", async () => {
    const campaign = await budget.campaign({ lottery: { oneIn: 1, max: 5000, drawsPerUser: 1 } });
    expect(await reward(campaign, buy(1000, { transactionSn: "t" }))).toBe(1000);
    await campaign.refund("t", { refundId: "r" });
    expect(await answersTo(campaign, [buy(1000)])).toEqual([200]);
  });
});

describe("shadow mode", () => {
  it("decides and counts, but reaches neither the budget nor the books", async () => {
    const campaign = await budget.campaign({ budget: 500 });
    const real = buy(500);
    await campaign.reward(real);
    budget.changeCampaign(campaign.name, { mode: "shadow" });

    const answers = [];
    const tried = [buy(1500), buy(1500)];
    for (const purchase of tried) {
      const ask = async () => (await campaign.reward(purchase)).shadow.outcome;
      await expect.poll(ask).not.toBe("pending");
      answers.push(await campaign.reward(purchase));
    }
    const withheld = { outcome: "inactive", rewardAmount: 0, reason: "shadow" };
    expect(answers).toEqual([
      { ...withheld, shadow: { outcome: "granted", rewardAmount: 300 } },
      { ...withheld, shadow: { outcome: "exhausted", rewardAmount: 0 } },
    ]);
    const figures = { status: "open", granted: 100, shadow: { status: "closed", granted: 300 } };
    await expect.poll(campaign.status).toMatchObject(figures);
    const metrics = await (await fetch(`${budget.sidecar.url}/metrics`)).text();
    expect(metrics).toContain(`{campaign="${campaign.name}",outcome="exhausted",enforced="false"}`);

    // What was granted for real stays so, and can be refunded.
    expect(await campaign.reward(real)).toEqual({ outcome: "granted", rewardAmount: 100 });
    expect(await campaign.refund(real.transactionSn, { refundId: "r" })).toMatchObject({
      rewardAmount: 100,
    });
    await budget.booked(campaign.name);
    expect(await budget.books.rewardsFor(tried.map((one) => one.transactionSn))).toEqual([]);
  });

  it("follows the file's mode, but off stops no rewards", async () => {
    const campaign = await budget.campaign();
    budget.reconfigure({ mode: "shadow" });
    expect(await campaign.reward(buy(100))).toMatchObject({ reason: "shadow" });
    budget.reconfigure({ mode: "off" });
    expect(await reward(campaign, buy(100))).toBe(20);
  });
});
