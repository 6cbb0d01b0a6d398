import { expect, it, onTestFinished } from "vitest";
import { freePort } from "../../tools/programs/ports.ts";
import { startServe } from "../../tools/stack/serve.ts";
import { apiOf, inParallel } from "../support/http.ts";
import { saleRoutes, startTestStack } from "../support/stack.ts";

const BUDGET = 1_000_000;
const PURCHASES = 2000;
const USERS = 100;
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

async function startSecondSidecar({ files, dataDir, secrets }) {
  const port = await freePort();
  const args = ["--config", files.config, "--overlay", files.overlay, "--data", dataDir];
  const child = await startServe({ name: "sidecar", port, args, secrets: secrets.values });
  onTestFinished(() => child.stop());
  return apiOf(`http://127.0.0.1:${port}`, secrets.token);
}

async function allEvents(ledger, after?) {
  const { events, next } = await ledger.get(`/v1/events${after ? `?after=${after}` : ""}`);
  return events.length === 0 ? [] : [...events, ...(await allEvents(ledger, next))];
}

it("never answers racing and repeated requests past the budget, and books those answers", async () => {
  const lottery = { oneIn: 40, max: 5000 };
  await using stack = await startTestStack({
    routes: saleRoutes,
    rooms: { sale: { campaign: "giveaway", onCampaignClosed: "end" } },
    campaigns: {
      giveaway: {
        currency: "JPY",
        budget: BUDGET,
        cashback: "20%",
        lottery,
        maxPerUser: 12_000,
        creditAfter: "0s",
      },
    },
  });
  const sidecars = [stack.sidecar, await startSecondSidecar(stack)];

  async function askUntilFinal(sidecar, purchase) {
    const { body } = await sidecar.post("/v1/campaigns/giveaway/rewards", purchase);
    return body.outcome === "pending" ? askUntilFinal(sidecar, purchase) : body;
  }
  const answers = await inParallel(PURCHASES, 50, async (index) => {
    const amount = 1000 + ((index * 7919) % 6000);
    const purchase = { transactionSn: `t${index}`, userId: `u${index % USERS}`, amount };
    const asked = [...sidecars, sidecars[index % 2]].map((each) => askUntilFinal(each, purchase));
    const [first, ...repeats] = await Promise.all(asked);
    expect(repeats).toEqual([first, first]);
    return { ...purchase, ...first };
  });

  const granted = answers.filter(({ outcome }) => outcome === "granted");
  const total = sum(granted.map(({ rewardAmount }) => rewardAmount));
  expect(total).toBeLessThanOrEqual(BUDGET);
  expect(total).toBeGreaterThan(BUDGET - lottery.max);
  expect(answers.at(-1).outcome).toBe("exhausted");
  expect(await stack.sidecar.get("/v1/campaigns/giveaway")).toMatchObject({
    status: "closed",
    granted: total,
    stranded: 0,
    remaining: BUDGET - total,
  });

  const bookedGrants = async () =>
    (await allEvents(stack.ledger))
      .filter(({ type }) => type === "RewardGrantedEvent")
      .map((event) => `${event.transaction_sn} ${event.reward_amount}`)
      .toSorted();
  const answered = granted.map((each) => `${each.transactionSn} ${each.rewardAmount}`).toSorted();
  await expect.poll(bookedGrants).toEqual(answered);

  for (let user = 0; user < USERS; user++) {
    const own = granted.filter(({ userId }) => userId === `u${user}`);
    const credited = async () => (await stack.ledger.get(`/v1/wallets/u${user}`)).JPY.credited;
    await expect.poll(credited).toBe(sum(own.map(({ rewardAmount }) => rewardAmount)));
  }

  await expect.poll(() => stack.admitter.get("/v1/rooms/sale")).toMatchObject({ state: "ended" });
});
