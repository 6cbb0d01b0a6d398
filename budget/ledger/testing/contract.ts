// What the ledger promises, on any database.
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { seedRewards } from "./seed-books.ts";
import { call, campaignAt, startBudget } from "../../../test/support/budget.ts";
import { tokens } from "../../../test/support/fixtures.ts";
import { creditDue } from "../books/credits.ts";
import { inTransaction } from "../books/transaction.ts";

const granted = (rewardAmount) => ({ outcome: "granted", rewardAmount });
const yen = (accrued, credited) => ({ JPY: { accrued, credited } });
const ofType = (events, type) => events.filter((event) => event.type === type);

/** `settings` gives the config that names the database. */
export function ledgerContract(settings: () => Promise<object>) {
  let budget;
  let userId;
  let tests = 0;
  const buy = (transactionSn, amount, more = {}) => ({ transactionSn, userId, amount, ...more });
  const open = (rules = {}) => {
    userId = `user-${++tests}`;
    return budget.campaign(rules);
  };

  beforeAll(async () => {
    budget = await startBudget({}, await settings());
  });
  afterEach(async () => {
    for (const name of Object.keys(budget.config().campaigns)) await budget.booked(name);
    const { ok, ...findings } = await budget.verify();
    budget.reconfigure({ campaigns: {} });
    expect(ok, JSON.stringify(findings)).toBe(true);
  });
  afterAll(() => budget.stop());

  describe("wallets and events", () => {
    it("credits a reward once its hold is over, once, net of refunds", async () => {
      const campaign = await open({ creditAfter: "7d" });
      await campaign.reward(buy("held", 1000));
      await campaign.refund("held", { refundId: "early", amount: 250 });
      await budget.booked(campaign.name);
      expect(await budget.wallet(userId)).toEqual(yen(150, 0));

      const later = { db: budget.books.db, nowMs: () => Date.now() + 7 * 86_400_000 };
      await Promise.all([creditDue(later), creditDue(later)]);
      expect(await budget.wallet(userId)).toEqual(yen(0, 150));
      await campaign.refund("held", { refundId: "late", amount: 250 });
      await budget.booked(campaign.name);
      expect(await budget.wallet(userId)).toEqual(yen(0, 100));

      const about = { user_id: userId, transaction_sn: "held", currency: "JPY" };
      expect(await budget.events(campaign.name)).toMatchObject([
        { type: "BudgetChangedEvent", budget: 1_000_000 },
        { type: "RewardGrantedEvent", ...about, reward_amount: 200 },
        { type: "RewardReversedEvent", ...about, reward_amount: 50, was_credited: false },
        { type: "RewardCreditedEvent", ...about, reward_amount: 150 },
        { type: "RewardReversedEvent", ...about, reward_amount: 50, was_credited: true },
      ]);
    });

    it("pages events with stable, distinct ids, and tells of a closure once", async () => {
      const campaign = await open({ budget: 500 });
      for (const id of "abcd") await campaign.reward(buy(id, 1000));
      await budget.booked(campaign.name);
      const events = await budget.events(campaign.name);
      expect(ofType(events, "CampaignClosedEvent")).toMatchObject([{ granted: 400 }]);
      expect(new Set(events.map((event) => event.event_id)).size).toBe(6);

      const page = await call(`${budget.ledgerUrl}/v1/events?after=${events[1].sequence}&limit=2`);
      expect(page.body).toEqual({ events: events.slice(2, 4), next: events[3].sequence });
      const bad = await call(`${budget.ledgerUrl}/v1/events?after=-1`);
      expect(bad).toMatchObject({ status: 400, body: { field: "after" } });
    });

    it("keeps ids apart that differ in any byte, also after a reload", async () => {
      const campaign = await open({ maxPerUser: 1000, maxUnbooked: 30_000 });
      const ids = [
        "ab",
        "Ab",
        "ab ",
        "a:b",
        "a|b",
        "{ab}",
        'a"b',
        "a'b",
        "a\\b",
        "a/b",
        "a%2Fb",
        "a?b#",
      ];
      ids.push("é", "e\u0301", "e", "決済", "😀", "😁", "__proto__", "0", "00", "語".repeat(128));
      const ask = (prefix, amount) =>
        Promise.all(
          ids.map((id, i) => {
            const transactionSn = (prefix + id).slice(0, 128);
            return campaign.reward({ transactionSn, userId: id, amount: amount(i) });
          }),
        );
      const first = ids.map((_, i) => granted(i + 1));
      expect(await ask("", (i) => 5 * (i + 1))).toEqual(first);
      await budget.booked(campaign.name);
      await budget.redis.flushall();

      expect(await ask("", (i) => 5 * (i + 1))).toEqual(first);
      expect(await Promise.all(ids.map(campaign.recorded))).toEqual(first);
      expect(await Promise.all(ids.map(budget.wallet))).toEqual(ids.map((_, i) => yen(0, i + 1)));
      expect(await ask("next-", () => 5000)).toEqual(ids.map((_, i) => granted(1000 - (i + 1))));
    });
  });

  it("books each reward once with two ledgers running, one of which stops", async () => {
    const second = await budget.addLedger();
    const campaign = await open({ budget: 30_000, maxUnbooked: 4000 });
    const sidecar = campaignAt(budget.sidecar.url, campaign.name);
    const lanes = Array.from({ length: 10 }, async (_, lane) => {
      for (let n = lane; n < 160; n += 10) {
        if (n === 120) await second.stop();
        await sidecar.reward(buy(`t${n}`, 1000));
      }
    });
    await Promise.all(lanes);
    await budget.booked(campaign.name);
    expect(await budget.wallet(userId)).toEqual(yen(0, 30_000));
    expect(await campaign.status()).toMatchObject({
      status: "closed",
      granted: 30_000,
      stranded: 0,
    });
  });

  it("runs a transaction again, from its start, after a write conflict", async () => {
    const campaign = await open();
    const conflicts = [Object.assign(new Error("Write conflict"), { errno: 9007 })];
    await inTransaction(budget.books, async (transaction) => {
      (await transaction.campaign(campaign.name)).move("stranded", "remaining", "stranded", 5);
      if (conflicts.length > 0) throw conflicts.pop();
    });
    expect(await budget.books.totals(campaign.name)).toMatchObject({ stranded: 5 });
  });

  it("answers for ids that Redis has forgotten", async () => {
    const campaign = await open({ retryWindow: "1s" });
    const dated = buy("dated", 1000, { purchasedAt: new Date().toISOString() });
    await campaign.reward(buy("old", 1000));
    await campaign.reward(dated);
    const held = (kind) => budget.redis.hlen(`campaign:${kind}:{${campaign.name}}`);
    await expect.poll(async () => (await held("answers")) + (await held("older-answers"))).toBe(2);

    expect(await campaign.reward(buy("old", 1000))).toEqual(granted(200));
    expect(await campaign.reward(dated)).toEqual(granted(200));
    expect(await campaign.reward(buy("old", 999))).toMatchObject({ code: "id_reused" });
    const later = { ...dated, purchasedAt: new Date().toISOString() };
    expect(await campaign.reward(later)).toMatchObject({ code: "id_reused", field: "purchasedAt" });
    expect(await campaign.recorded("old")).toEqual(granted(200));
    expect(await campaign.reward(buy("new", 500))).toEqual(granted(100));
    expect(await campaign.refund("old", { refundId: "r", amount: 500 })).toMatchObject({
      rewardAmount: 100,
    });
    expect(await campaign.status()).toMatchObject({ granted: 400 });
  });

  it("applies a partial refund that came first, even one that Redis has forgotten", async () => {
    const campaign = await open({ retryWindow: "1s" });
    await campaign.refund("t", { refundId: "r", amount: 250 });
    const state = `campaign:state:{${campaign.name}}`;
    await expect.poll(() => budget.redis.hget(state, "hasForgotten")).toBe("1");
    expect(await campaign.reward(buy("t", 1000))).toEqual(granted(200));
    await budget.booked(campaign.name);
    expect(await budget.wallet(userId)).toEqual(yen(0, 150));
  });

  it("takes back only what refunds answered, if the win was drawn without forfeits", async () => {
    const lottery = { oneIn: 1e9, max: 5000, tiers: { lucky: 1 } };
    const campaign = await open({
      lottery: { ...lottery, forfeitOnReturn: false, drawsPerUser: 5 },
    });
    await campaign.reward(buy("a", 1000));
    await campaign.reward(buy("win", 1000, { tier: "lucky" }));
    budget.changeCampaign(campaign.name, { lottery });
    expect(await campaign.refund("a", { refundId: "r" })).toMatchObject({ rewardAmount: 200 });
    await budget.booked(campaign.name);
    expect(await campaign.status()).toMatchObject({ granted: 1000 });
  });

  it("takes a win down to its cashback when the losers before it are returned", async () => {
    const lottery = { oneIn: 1e9, max: 5000, tiers: { lucky: 1 } };
    const campaign = await open({ lottery, creditAfter: "7d" });
    for (const id of "ab") await campaign.reward(buy(id, 1000));
    expect(await campaign.reward(buy("win", 1000, { tier: "lucky" }))).toEqual(granted(1000));
    for (const id of "ab") await campaign.refund(id, { refundId: "r" });
    await budget.booked(campaign.name);

    expect(await budget.wallet(userId)).toEqual(yen(200, 0));
    expect(await campaign.status()).toMatchObject({ granted: 200 });
    expect(await campaign.recorded("win")).toEqual(granted(1000));
    const reversals = ofType(await budget.events(campaign.name), "RewardReversedEvent");
    const ofWin = reversals.filter((event) => event.transaction_sn === "win");
    expect(ofWin).toMatchObject([{ reward_amount: 800, refund_id: "surgegate:forfeit:1000" }]);
    // The win made up for one loser, and the next purchase does for the other.
    expect(await campaign.reward(buy("c", 1000, { tier: "lucky" }))).toEqual(granted(200));
    expect(await campaign.reward(buy("d", 1000, { tier: "lucky" }))).toEqual(granted(1000));
    expect(await campaign.refund("win", { refundId: "r" })).toMatchObject({ rewardAmount: 200 });
  });

  it("corrects a wrong currency code, and the unit of the payments reversed under it", async () => {
    await open();
    const rules = { ...Object.values(budget.config().campaigns)[0], currency: "YEN" };
    await seedRewards(budget.books, "in-yen", rules, [
      { purchase: buy("t", 1000), rewardAmount: 200 },
    ]);
    const payment = { transactionSn: "in-yen", userId, amount: 120_050, currency: "YEN" };
    await budget.books.reversePayment({ ...payment, reason: "never acknowledged", by: "test" });

    const correction = { wrong: "YEN", right: "JPY", paymentShift: -2, by: "test" };
    expect(await budget.books.correctCurrency(correction)).toEqual(["in-yen"]);
    expect(await budget.books.correctCurrency(correction)).toEqual([]);
    expect(await budget.wallet(userId)).toEqual(yen(0, 200));
    expect((await budget.events(undefined)).at(-1)).toMatchObject({
      currency: "JPY",
      amount: 1200,
    });
  });

  describe("stranded money", () => {
    async function afterAFault(rules = {}) {
      const campaign = await open(rules);
      await budget.booked(campaign.name);
      await budget.redis.flushall();
      expect(await campaign.status()).toMatchObject({ stranded: 10_000 });
      const pay = (id, rewardAmount = 200, more = {}) => {
        const lost = { campaign: campaign.name, purchase: buy(id, 1000), rewardAmount, by: "test" };
        return budget.books.payLostGrant({ ...lost, ...more });
      };
      return { ...campaign, pay };
    }

    it("is released by an operator with a reason, once", async () => {
      const campaign = await afterAFault();
      const url = `${budget.ledgerUrl}/v1/campaigns/${campaign.name}/releases`;
      const release = (body, token = tokens.operator) => call(url, body, token);
      const some = { releaseId: "a", amount: 4000, reason: "reconciled" };
      expect((await release(some, tokens.finance)).status).toBe(403);
      expect((await call(url.replace("/releases", "%00/releases"), some)).status).toBe(400);
      expect(await release({ ...some, reason: " " })).toMatchObject({
        status: 400,
        body: { field: "reason" },
      });
      expect((await release({ ...some, amount: 10_001 })).status).toBe(409);
      expect((await release(some)).body).toEqual({ released: 4000, stranded: 6000 });
      expect((await release(some)).body).toEqual({ released: 4000, stranded: 6000 });
      await expect.poll(campaign.status).toMatchObject({ stranded: 6000, remaining: 994_000 });
      const events = ofType(await budget.events(campaign.name), "BudgetReleasedEvent");
      expect(events).toMatchObject([{ amount: 4000, reason: "reconciled", by: "on-call" }]);
    });

    it("pays a lost grant once, which then counts as any other", async () => {
      const campaign = await afterAFault({ maxPerUser: 300 });
      expect(await campaign.pay("lost", 10_001)).toBe("not_enough_stranded");
      expect(await campaign.pay("lost", 200, { dryRun: true })).toBe("paid");
      const twice = await Promise.all([campaign.pay("lost"), campaign.pay("lost")]);
      expect(new Set(twice)).toEqual(new Set(["already_granted", "paid"]));
      await budget.booked(campaign.name);

      expect(await campaign.reward(buy("lost", 1000))).toEqual(granted(200));
      expect(await campaign.reward(buy("next", 1000))).toEqual(granted(100));
      expect(await campaign.status()).toMatchObject({ granted: 300, stranded: 9800 });
      expect(await budget.books.totals(campaign.name)).toMatchObject({ paidFromStranded: 200 });
    });

    it("pays a lost win, which is forfeited as any other", async () => {
      const campaign = await afterAFault({ lottery: { oneIn: 1e9, max: 5000 } });
      await campaign.reward(buy("loser", 1000));
      await budget.booked(campaign.name);
      expect(await campaign.pay("win", 1000)).toBe("paid");
      await campaign.refund("loser", { refundId: "r" });
      expect(await budget.wallet(userId)).toEqual(yen(0, 200));
    });

    it("pays only for the part of a purchase that was kept", async () => {
      const campaign = await afterAFault();
      await campaign.refund("returned", { refundId: "r" });
      await campaign.refund("half", { refundId: "r", amount: 500 });
      await budget.booked(campaign.name);
      expect(await campaign.pay("returned")).toBe("refunded");
      expect(await campaign.pay("half")).toBe("paid");
      expect(await budget.wallet(userId)).toEqual(yen(0, 100));
    });

    it("overrules a refusal that Redis gave the same purchase meanwhile", async () => {
      const campaign = await afterAFault();

      await budget.ledger.stop();
      await campaign.pay("lost");
      await campaign.unconfirmedPause();
      await campaign.reward(buy("lost", 1000));
      await budget.startLedger();
      await budget.booked(campaign.name);
      expect(await budget.wallet(userId)).toEqual(yen(0, 200));
      expect(await campaign.recorded("lost")).toEqual(granted(200));
    });
  });

  describe("a reversed payment", () => {
    const reverse = (transactionSn) => {
      const payment = { transactionSn, userId, amount: 1000, currency: "JPY" };
      return budget.books.reversePayment({ ...payment, reason: "never acknowledged", by: "test" });
    };

    it("is posted once, and its reward is taken back once, whoever asks", async () => {
      const campaign = await open({ maxPerUser: 200 });
      await campaign.reward(buy("dropped", 1000));
      await budget.booked(campaign.name);
      await budget.ledger.stop();
      expect(await reverse("dropped")).toEqual({ posted: true, takenBack: 200 });
      expect(await reverse("dropped")).toEqual({ posted: false, takenBack: 0 });
      await campaign.unconfirmedRefund("dropped", { refundId: "unaware", amount: 400 });
      await budget.startLedger();
      await budget.booked(campaign.name);

      expect(await budget.wallet(userId)).toEqual(yen(0, 0));
      expect(await campaign.status()).toMatchObject({ granted: 0 });
      expect(await campaign.reward(buy("next", 5000))).toEqual(granted(200));
      const events = ofType(await budget.events(undefined), "PaymentReversedEvent");
      expect(events.filter((event) => event.user_id === userId)).toMatchObject([
        { transaction_sn: "dropped", user_id: userId, amount: 1000 },
      ]);
    });

    it("keeps no reward that is booked later", async () => {
      const campaign = await open();
      await reverse("late");
      await campaign.reward(buy("late", 1000));
      await budget.booked(campaign.name);
      expect(await budget.wallet(userId)).toEqual(yen(0, 0));
      expect(await campaign.status()).toMatchObject({ granted: 0 });
    });
  });

  it("books in bulk, and streams every reward once, however many share a millisecond", async () => {
    await open();
    const rules = Object.values(budget.config().campaigns)[0];
    const rewards = Array.from({ length: 5200 }, (_, n) => ({
      purchase: buy(`bulk-${n}`, 10),
      rewardAmount: 2,
      decidedAtMs: n < 5100 ? 1000 : 2000 + n,
    }));
    await seedRewards(budget.books, "bulk", rules, rewards);
    const read = async (filter) => {
      const pages = await Array.fromAsync(budget.books.rewards({ campaign: "bulk", ...filter }));
      return pages.flat().map((reward) => reward.transactionSn);
    };
    const all = await read({});
    expect([all.length, new Set(all).size]).toEqual([5200, 5200]);
    expect(await read({ fromMs: 7100, toMs: 7102 })).toEqual(["bulk-5100", "bulk-5101"]);
    expect(await budget.books.rewardsFor(["bulk-7", "none"])).toMatchObject([{ rewardAmount: 2 }]);
  });
}
