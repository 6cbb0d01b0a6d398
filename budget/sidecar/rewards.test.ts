import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { call, campaignAt, final, startBudget } from "../../test/support/budget.ts";
import { secrets, tokens } from "../../test/support/fixtures.ts";

let budget;
beforeAll(async () => {
  budget = await startBudget();
});
afterAll(() => budget.stop());

const granted = (rewardAmount) => ({ outcome: "granted", rewardAmount });
const refused = (outcome, reason?) => ({ outcome, rewardAmount: 0, reason });
const buy = (transactionSn, amount, more = {}) => ({ transactionSn, userId: "u", amount, ...more });

describe("a reward", () => {
  it("is granted once, rounded down, however often it is asked for", async () => {
    const campaign = await budget.campaign();
    const answers = await Promise.all([1, 2, 3].map(() => campaign.reward(buy("t", 1004))));
    expect(answers).toEqual([granted(200), granted(200), granted(200)]);
    expect(await campaign.recorded("t")).toEqual(granted(200));
    expect(await campaign.status()).toMatchObject({
      status: "open",
      granted: 200,
      remaining: 999_800,
    });
    expect(await budget.redis.get(`campaign:budget:{${campaign.name}}`)).toBe("999800");
  });

  it("is exact up to the largest budget", async () => {
    const campaign = await budget.campaign({ budget: 1e15, cashback: "9.9999%" });
    const amount = Number.MAX_SAFE_INTEGER;
    const reward = Number((BigInt(amount) * 99_999n) / 1_000_000n);
    expect(await campaign.reward(buy("t", amount, { userId: "rich" }))).toEqual(granted(reward));
    expect(await campaign.recorded("t")).toEqual(granted(reward));
    await budget.booked(campaign.name);
    expect(await budget.wallet("rich")).toEqual({ JPY: { accrued: 0, credited: reward } });
  });

  it.each([
    ["amount", { amount: 1001 }],
    ["userId", { userId: "other" }],
    ["merchantId", { merchantId: "m" }],
    ["identifiers.deviceId", { identifiers: { deviceId: "d" } }],
  ])("is refused with 409 when a retry changes %s", async (field, change) => {
    const campaign = await budget.campaign();
    await campaign.reward(buy("t", 1000));
    const again = await final(() => call(`${campaign.url}/rewards`, buy("t", 1000, change)));
    expect(again).toMatchObject({ status: 409, body: { code: "id_reused", field } });
    expect(await campaign.status()).toMatchObject({ granted: 200 });
  });

  it("may be larger than the ceiling ever was", async () => {
    const campaign = await budget.campaign({ maxUnbooked: 100 });
    expect(await campaign.reward(buy("t", 4_000_000))).toEqual(granted(800_000));
  });

  it("can be named outright, which skips the formula but not the caps", async () => {
    const lottery = { oneIn: 1, max: 9999 };
    const campaign = await budget.campaign({ lottery, maxPerPayment: 700, maxPerUser: 1000 });
    const named = (transactionSn) =>
      campaign.reward({ transactionSn, userId: "u", rewardAmount: 900 });
    expect(await named("a")).toEqual(granted(700));
    expect(await named("b")).toEqual(granted(300));
    expect(await named("c")).toEqual(refused("capped"));
  });
});

describe("a budget", () => {
  it("closes for everyone at the first reward that does not fit, and says so once", async () => {
    const campaign = await budget.campaign({ budget: 1000 });
    const listener = budget.redis.duplicate();
    const heard = [];
    listener.on("message", (channel, message) => heard.push([channel, message]));
    const channels = ["campaign:lifecycle:events", `campaign:lifecycle:events:${campaign.name}`];
    await listener.subscribe(...channels);

    expect(await campaign.reward(buy("a", 4000))).toEqual(granted(800));
    expect(await campaign.reward(buy("b", 1005))).toEqual(refused("exhausted"));
    expect(await campaign.reward(buy("c", 5))).toEqual(refused("exhausted"));
    expect(await campaign.reward(buy("a", 4000))).toEqual(granted(800));
    expect(await budget.redis.get(`campaign:status:{${campaign.name}}`)).toBe("closed");
    await listener.quit();
    expect(heard).toEqual(channels.map((channel) => [channel, "CAMPAIGN_EXHAUSTED"]));
  });

  it("is reopened by a raise, and not by a refund or a resume", async () => {
    const campaign = await budget.campaign({ budget: 1000 });
    await campaign.reward(buy("a", 5000));
    await campaign.reward(buy("b", 100));
    await campaign.refund("a", { refundId: "r" });
    await campaign.resume();
    await budget.booked(campaign.name);
    expect(await campaign.status()).toMatchObject({ status: "closed", remaining: 1000 });

    budget.changeCampaign(campaign.name, { budget: 2000 });
    await expect.poll(campaign.status).toMatchObject({ status: "open", remaining: 2000 });
    expect(await campaign.reward(buy("b", 100))).toEqual(refused("exhausted"));
    expect(await campaign.reward(buy("c", 100))).toEqual(granted(20));
  });

  it("closes when lowered below what is spent, and its figures still add up", async () => {
    const campaign = await budget.campaign();
    await campaign.reward(buy("a", 5000));
    budget.changeCampaign(campaign.name, { budget: 400 });
    const figures = { status: "closed", budget: 400, granted: 1000, stranded: 0, remaining: -600 };
    await expect.poll(campaign.status).toMatchObject(figures);
    budget.changeCampaign(campaign.name, { budget: 900 });
    await expect.poll(campaign.status).toMatchObject({ status: "closed", budget: 900 });
  });

  it("is never passed by racing, repeated requests over two sidecars", async () => {
    const campaign = await budget.campaign({
      budget: 100_000,
      maxPerUser: 3000,
      maxUnbooked: 8000,
    });
    const second = await budget.addSidecar();
    const sidecars = [campaign, campaignAt(second.url, campaign.name)];
    const answers = new Map();
    const lanes = Array.from({ length: 40 }, async (_, lane) => {
      for (let n = lane; n < 800; n += 40) {
        const purchase = buy(`t${n}`, 500 + ((n * 37) % 1000), { userId: `racer-${n % 97}` });
        const [one, other] = await Promise.all(sidecars.map((each) => each.reward(purchase)));
        expect(one).toEqual(other);
        answers.set(n, one);
      }
    });
    await Promise.all(lanes);
    await second.stop();

    const sum = [...answers.values()].reduce((total, answer) => total + answer.rewardAmount, 0);
    expect(sum).toBeLessThanOrEqual(100_000);
    expect(sum).toBeGreaterThan(100_000 - 300);
    await budget.booked(campaign.name);
    expect(await campaign.status()).toMatchObject({ status: "closed", granted: sum });
    expect(await budget.books.totals(campaign.name)).toMatchObject({ granted: sum, credited: sum });
  });

  it("can be paused and resumed by an operator", async () => {
    const campaign = await budget.campaign();
    expect((await call(`${campaign.url}/pause`, {}, tokens.checkout)).status).toBe(403);
    expect(await campaign.pause()).toMatchObject({ status: "paused" });
    expect(await campaign.reward(buy("a", 100))).toEqual(refused("inactive", "paused"));
    expect(await campaign.resume()).toMatchObject({ status: "open" });
    expect(await campaign.reward(buy("a", 100))).toEqual(refused("inactive", "paused"));
    expect(await campaign.reward(buy("b", 100))).toEqual(granted(20));
  });

  it("is shown to the admitter, with a forecast once it is being spent", async () => {
    const campaign = await budget.campaign();
    const status = async () =>
      (await call(campaign.url, undefined, secrets.SURGEGATE_CONTROL_KEY)).body;
    expect(await status()).toMatchObject({ burnPerSecond: 0, exhaustsAt: null });
    let n = 0;
    const spend = () => campaign.reward(buy(`t${n++}`, 100)).then(status);
    await expect.poll(spend).toMatchObject({ exhaustsAt: expect.stringMatching(/^\d{4}-/) });
  });
});

describe("bad input", () => {
  const tomorrow = new Date(Date.now() + 86_400_000).toISOString();
  const amounts = [-5000, 0, 10.5, "100", "0x10", "nan", true, [1], 2 ** 53, 1e308];
  const bodies = [
    ...amounts.map((amount) => ["amount", { amount }]),
    ...amounts.map((rewardAmount) => ["rewardAmount", { amount: undefined, rewardAmount }]),
    // An optional field that is null counts as left out.
    ["amount", { amount: null }],
    ["amount", { amount: undefined, rewardAmount: null }],
    ["amount", { amount: undefined }],
    ["amount", { rewardAmount: 5 }],
    ...[7, "", "x".repeat(129), "a\nb", "\ud800", ".."].map((id) => [
      "transactionSn",
      { transactionSn: id },
    ]),
    ["userId", { userId: undefined }],
    ["purchasedAt", { purchasedAt: "2026-12-04 09:00" }],
    ["purchasedAt", { purchasedAt: tomorrow }],
    ["identifiers.deviceId", { identifiers: { deviceId: 5 } }],
    ["merchantID", { merchantID: "m" }],
  ];

  it("gets 400 with the field's name, and moves no money", async () => {
    const campaign = await budget.campaign();
    for (const [field, change] of bodies) {
      const answer = await call(`${campaign.url}/rewards`, buy("t", 100, change));
      expect(answer, JSON.stringify(change)).toMatchObject({ status: 400, body: { field } });
    }
    for (const text of [
      "",
      "{",
      "[]",
      "null",
      '{"transactionSn":"t","userId":"u","amount":1e999}',
    ]) {
      expect((await call(`${campaign.url}/rewards`, text)).status, text).toBe(400);
    }
    for (const amount of amounts) {
      const answer = await call(`${campaign.url}/rewards/t/refunds`, { refundId: "r", amount });
      expect(answer).toMatchObject({ status: 400, body: { field: "amount" } });
    }
    expect(await campaign.status()).toMatchObject({ status: "open", granted: 0 });
    expect(await campaign.reward(buy("t", 100))).toEqual(granted(20));
  });

  it("gets 404 for an unknown campaign or transaction, and 401 or 403 without the role", async () => {
    const { url } = await budget.campaign();
    for (const name of ["nowhere", "constructor"]) {
      const answer = await call(
        `${budget.sidecar.url}/v1/campaigns/${name}/rewards`,
        buy("t", 100),
      );
      expect(answer).toMatchObject({ status: 404, body: { code: "unknown_campaign" } });
    }
    expect((await final(() => call(`${url}/rewards/t`))).status).toBe(404);
    expect((await call(`${url}/rewards`, buy("t", 100), "unknown")).status).toBe(401);
    expect((await call(`${url}/rewards`, buy("t", 100), tokens.viewer)).status).toBe(403);
  });
});
