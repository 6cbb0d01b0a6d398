// When a reward that does not fit closes its campaign, and when it alone is refused.
import { afterAll, beforeAll, expect, it } from "vitest";
import { startBudget } from "../support/budget.ts";

let budget;
beforeAll(async () => {
  budget = await startBudget();
});
afterAll(() => budget.stop());

let purchases = 0;
const earning = (reward) => ({ transactionSn: `t${++purchases}`, userId: "u", amount: 5 * reward });
const EXHAUSTED = { outcome: "exhausted", rewardAmount: 0 };

it("refuses one oversized reward for good, and grants the next ordinary one", async () => {
  const campaign = await budget.campaign();
  await campaign.reward(earning(20_000));
  const oversized = earning(2_000_000);
  expect(await campaign.quote(oversized)).toEqual(EXHAUSTED);
  expect(await campaign.reward(oversized)).toEqual(EXHAUSTED);
  expect(await campaign.reward(earning(200))).toEqual({ outcome: "granted", rewardAmount: 200 });
  expect(await campaign.reward(oversized)).toEqual(EXHAUSTED);

  await budget.booked(campaign.name);
  expect(await campaign.status()).toMatchObject({ status: "open", granted: 20_200 });
  const types = (await budget.events(campaign.name)).map(({ type }) => type);
  expect(types).not.toContain("CampaignClosedEvent");
});

it.each([
  ["is the campaign's first", {}, [], 1001, "open"],
  ["is larger than any granted", {}, [600], 601, "open"],
  [
    "is a lottery win larger than any granted",
    { lottery: { oneIn: 1, max: 5000 } },
    [100],
    400,
    "open",
  ],
  ["is as large as one granted", {}, [600, 100], 600, "closed"],
  ["is within maxPerPayment", { maxPerPayment: 2000 }, [], 1001, "closed"],
  ["is trimmed to maxPerPayment", { maxPerPayment: 950 }, [100], 5000, "closed"],
  ["comes when nothing at all remains", {}, [500, 500], 5000, "closed"],
])(
  "sets the right status after a reward that does not fit and %s",
  async (_, rules, earlier, reward, status) => {
    const campaign = await budget.campaign({ budget: 1000, ...rules });
    for (const amount of earlier) await campaign.reward(earning(amount));
    expect(await campaign.reward(earning(reward))).toEqual(EXHAUSTED);
    expect(await campaign.status()).toMatchObject({ status });
  },
);

it("still knows the largest reward after Redis is reloaded", async () => {
  const campaign = await budget.campaign({ budget: 1000 });
  await campaign.reward(earning(600));
  await budget.booked(campaign.name);
  await budget.redis.del(`campaign:state:{${campaign.name}}`);

  await campaign.reward(earning(601));
  expect(await campaign.status()).toMatchObject({ status: "open" });
  await campaign.reward(earning(600));
  expect(await campaign.status()).toMatchObject({ status: "closed" });
});
