// Faults that were reported in other projects. The reports about failover are in drills/redis-faults.ts,
// and the one about trimming is in crashes.drill.test.ts.
import { expect, it } from "vitest";
import { verify } from "../../budget/ledger/index.ts";
import { call, campaignAt, startBudget } from "../support/budget.ts";
import { inParallel } from "../support/http.ts";
import { REWARD } from "./drills/load.ts";
import { Network } from "./drills/network.ts";
import { service } from "./drills/services.ts";
import { Checkouts } from "./drills/checkouts.ts";

const buy = (transactionSn, amount = 5 * REWARD) => ({ transactionSn, userId: "u", amount });
const NO_MONEY = { JPY: { accrued: 0, credited: 0 } };

async function expectBooksToHold(budget, name, granted) {
  await budget.booked(name);
  expect(await budget.books.totals(name)).toMatchObject({
    granted,
    credited: granted,
    stranded: 0,
  });
  const access = { config: budget.config(), secrets: budget.secrets };
  expect(await verify(budget.books.db, access)).toMatchObject({ ok: true });
}

// shopperlabs/shopper#510: the counter stopped at the limit, but orders kept their discount.
it("says yes to no more callers than the budget holds, when 1,000 race over two sidecars", async () => {
  await using budget = await startBudget();
  const { name } = await budget.campaign({ budget: 300 * REWARD });
  const checkouts = new Checkouts(name, [budget.sidecar.url, (await budget.addSidecar()).url]);
  const answers = await inParallel(1000, 200, () =>
    checkouts.askUntilFinal(checkouts.newPayment()),
  );

  expect(answers.reduce((sum, answer) => sum + answer.rewardAmount, 0)).toBe(300 * REWARD);
  expect(answers.filter((answer) => answer.outcome === "exhausted")).toHaveLength(700);
  await expectBooksToHold(budget, name, 300 * REWARD);
});

// blnkfinance/blnk#182: a rejected hold could still be committed.
it("credits nothing for a refused, voided or refunded id, however it is sent again", async () => {
  await using budget = await startBudget();
  const campaign = await budget.campaign({ budget: REWARD, retryWindow: "1s", creditAfter: "1h" });
  const { name, reward, refund } = campaign;
  await refund("voided", { refundId: "void" });
  await reward(buy("refunded"));
  await refund("refunded", { refundId: "all" });
  await campaign.pause();
  await reward(buy("paused"));
  await campaign.resume();
  await reward(buy("exhausted", 10 * REWARD));
  budget.changeCampaign(name, { budget: 100 * REWARD });
  await expect.poll(campaign.status).toMatchObject({ status: "open" });

  async function expectTheSameAnswers() {
    expect(await reward(buy("voided"))).toMatchObject({ outcome: "voided" });
    expect(await reward(buy("paused"))).toMatchObject({ outcome: "inactive" });
    expect(await reward(buy("exhausted", 10 * REWARD))).toMatchObject({ outcome: "exhausted" });
    expect(await reward(buy("refunded"))).toMatchObject({ outcome: "granted" });
    await expectBooksToHold(budget, name, 0);
    expect(await budget.wallet("u")).toEqual(NO_MONEY);
  }
  await expectTheSameAnswers();
  // And once they have expired from Redis, so that only SQL knows them.
  const keys = ["answers", "older-answers"].map((kind) => `campaign:${kind}:{${name}}`);
  const holders = () => Promise.all(keys.map((key) => budget.redis.hexists(key, "exhausted")));
  await expect.poll(holders).toEqual([0, 0]);
  await expectTheSameAnswers();
});

// elizaOS/eliza#11292: concurrent budget cuts refunded twice, and ignored what was spent.
it("adds up when the budget is lowered twice under load, the second time below what is spent", async () => {
  await using budget = await startBudget();
  await budget.addLedger();
  const { name, status } = await budget.campaign({ budget: 100_000 * REWARD });
  const checkouts = new Checkouts(name, [budget.sidecar.url, (await budget.addSidecar()).url]);
  const spending = checkouts.spend(Infinity);
  await expect.poll(() => checkouts.granted).toBeGreaterThan(100);
  budget.changeCampaign(name, { budget: 50_000 * REWARD });
  await expect.poll(status).toMatchObject({ status: "open", budget: 50_000 * REWARD });
  budget.changeCampaign(name, { budget: 50 * REWARD });
  await spending;

  const granted = checkouts.granted * REWARD;
  const figures = { budget: 50 * REWARD, granted, stranded: 0, remaining: 50 * REWARD - granted };
  expect(await status()).toMatchObject({ status: "closed", ...figures });
  await expectBooksToHold(budget, name, granted);
  const cuts = (await budget.events(name)).filter(({ type }) => type === "BudgetChangedEvent");
  expect(cuts.map((event) => event.budget / REWARD)).toEqual([100_000, 50_000, 50]);
});

// express-rate-limit/rate-limit-redis#252: an error caused a retry, even after a commit.
it("deducts once when Redis's reply is dropped and the socket is reset", async () => {
  await using budget = await startBudget();
  const { name, status } = await budget.campaign();
  await using cleanUp = new AsyncDisposableStack();
  const network = cleanUp.adopt(new Network(), (one) => one.close());
  const port = await network.inFrontOf("redis", budget.redis.options.port);
  const sidecar = await service("sidecar", "far", budget.dataDir, {
    redis: { url: `redis://127.0.0.1:${port}` },
    ledger: { url: budget.ledgerUrl },
    campaigns: { [name]: { currency: "JPY", budget: 1_000_000, cashback: "20%" } },
  });
  cleanUp.defer(() => sidecar.kill());
  await sidecar.start();
  const far = campaignAt(sidecar.url, name);
  await far.reward(buy("first"));

  let granted = REWARD;
  // On a busy machine the request may miss its deadline before it is sent.
  while (granted === REWARD) {
    network.heal();
    await far.status();
    network.hold((from) => from === "redis");
    expect((await call(`${far.url}/rewards`, buy("second"))).body.outcome).toBe("pending");
    ({ granted } = await status());
  }
  network.reset("far");
  network.heal();
  expect(await far.reward(buy("second"))).toEqual({ outcome: "granted", rewardAmount: REWARD });
  await expectBooksToHold(budget, name, 2 * REWARD);
});
