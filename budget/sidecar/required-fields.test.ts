import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startBudget } from "../../test/support/budget.ts";

let budget;
beforeAll(async () => {
  budget = await startBudget();
});
afterAll(() => budget.stop());

const buy = (more = {}) => ({ transactionSn: "t", userId: "u", amount: 1000, ...more });
const granted = (rewardAmount) => ({ outcome: "granted", rewardAmount });
const refused = (field) => ({ status: 400, code: "invalid_input", field });
const perDevice = { caps: [{ per: "deviceId", max: 150 }] };

describe.each(["enforce", "shadow"])("in %s mode", (mode) => {
  it.each([
    [perDevice, {}, "identifiers.deviceId"],
    [perDevice, { identifiers: { deviceID: "d" } }, "identifiers.deviceId"],
    [{ caps: [{ per: "toString", max: 1 }] }, { identifiers: {} }, "identifiers.toString"],
    [{ caps: [{ per: "merchantId", max: 1 }] }, {}, "merchantId"],
    [{ merchants: { exclude: ["gift-cards"] } }, {}, "merchantId"],
    [{ methods: { include: ["wallet"] } }, {}, "method"],
    [{ methods: { exclude: ["card"] } }, { method: null }, "method"],
    [{ merchants: { include: ["shop"] } }, { identifiers: { merchantId: "shop" } }, "merchantId"],
    [
      {
        caps: [
          { per: "card", max: 1, optional: true },
          { per: "card", max: 2 },
        ],
      },
      {},
      "identifiers.card",
    ],
  ])("a campaign with %j refuses a reward and a quote with %j", async (rules, more, field) => {
    const campaign = await budget.campaign({ ...rules, mode });
    // In shadow mode, an answer that is still pending is inside one that looks final.
    await expect.poll(() => campaign.reward(buy(more))).toMatchObject(refused(field));
    expect(await campaign.quote(buy(more))).toMatchObject(refused(field));
    expect(await campaign.status()).toMatchObject({ granted: 0 });
  });
});

it("points at the misspelling, and decides the same transaction once it is corrected", async () => {
  const campaign = await budget.campaign(perDevice);
  const { detail } = await campaign.reward(buy({ identifiers: { device_id: "d" } }));
  expect(detail).toContain("the request has identifiers.device_id");
  expect(await campaign.recorded("t")).toMatchObject({ code: "unknown_transaction" });
  expect(await campaign.reward(buy({ identifiers: { deviceId: "d" } }))).toEqual(granted(150));
});

it("needs nothing for an optional cap or an empty list of excluded merchants", async () => {
  const caps = [{ per: "deviceId", max: 150, optional: true }];
  const campaign = await budget.campaign({ caps, merchants: { exclude: [] } });
  expect(await campaign.reward(buy())).toEqual(granted(200));
  const onDevice = buy({ transactionSn: "t2", identifiers: { deviceId: "d" } });
  expect(await campaign.reward(onDevice)).toEqual(granted(150));
});

it("never rejects a replay, also once Redis has forgotten it, and in shadow mode", async () => {
  const campaign = await budget.campaign({ retryWindow: "1s", minPurchase: 100 });
  const purchases = [
    buy(),
    buy({ transactionSn: "small", amount: 1 }),
    buy({ transactionSn: "v" }),
  ];
  await campaign.refund("v", { refundId: "void" });
  const replay = () => Promise.all(purchases.map(campaign.reward));
  const answers = await replay();
  expect(answers.map(({ outcome }) => outcome)).toEqual(["granted", "inactive", "voided"]);

  budget.changeCampaign(campaign.name, { ...perDevice, merchants: { exclude: ["m"] } });
  expect(await replay()).toEqual(answers);

  const held = (kind) => budget.redis.hlen(`campaign:${kind}:{${campaign.name}}`);
  await expect.poll(async () => (await held("answers")) + (await held("older-answers"))).toBe(2);
  expect(await replay()).toEqual(answers);
  expect(await campaign.reward(buy({ transactionSn: "new" }))).toMatchObject(refused("merchantId"));

  budget.changeCampaign(campaign.name, { mode: "shadow" });
  expect(await replay()).toEqual(answers);
});

it("knows a replay whose time was stored without its milliseconds", async () => {
  const campaign = await budget.campaign();
  const at = (seconds) => campaign.reward(buy({ purchasedAt: `2018-12-04T09:00:${seconds}Z` }));
  for (const seconds of ["10.750", "10", "11"]) expect(await at(seconds)).toEqual(granted(200));
  for (const seconds of ["09", "10.751", "12"]) {
    expect(await at(seconds)).toMatchObject({ code: "id_reused", field: "purchasedAt" });
  }
});
