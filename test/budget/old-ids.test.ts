// Once Redis has dropped answers, a new id still needs no ledger, and an old one is never granted again.
import { expect, it } from "vitest";
import { seedRewards } from "../../budget/ledger/testing/seed-books.ts";
import { call } from "../support/budget.ts";
import { inParallel } from "../support/http.ts";
import { withSteppedLedger } from "./stepped-ledger.ts";

const buy = (transactionSn) => ({ transactionSn, userId: "u", amount: 10 });
const idsOf = (prefix, count) => Array.from({ length: count }, (_, n) => `${prefix}-${n}`);
const GRANTED = { outcome: "granted", rewardAmount: 2 };
const HOUR_MS = 3_600_000;

async function steppedCampaign() {
  const campaign = await withSteppedLedger();
  const { budget, keyOf } = campaign;
  return {
    ...campaign,
    async grant(ids) {
      const answers = await inParallel(ids.length, 50, (n) => campaign.reward(buy(ids[n])));
      expect(answers).toEqual(ids.map(() => GRANTED));
    },
    /** Lets retry windows pass until Redis holds no answer. Each hash has one field of its own. */
    async forgetAll() {
      const held = (kind) => budget.redis.hlen(keyOf(kind));
      while ((await held("answers")) + (await held("older-answers")) > 2) {
        campaign.advance(HOUR_MS);
        await campaign.catchUp();
      }
    },
    /** Redis must leave each of these ids to the ledger, which does not answer. */
    async expectPending(ids) {
      const before = await campaign.status();
      const ask = async (n) => (await call(`${campaign.url}/rewards`, buy(ids[n]))).body.outcome;
      expect(await inParallel(ids.length, 200, ask)).toEqual(ids.map(() => "pending"));
      expect(await campaign.status()).toMatchObject({ granted: before.granted });
    },
  };
}

it("grants new ids without the ledger, and no old one twice, over many retry windows", async () => {
  await using campaign = await steppedCampaign();
  const old = [];
  for (const window of ["a", '日本 /\\"', "c"]) {
    const ids = idsOf(window, 300);
    await campaign.grant(ids);
    await campaign.forgetAll();
    old.push(...ids);
  }
  await campaign.expectPending(old);
  expect(await campaign.recorded("new")).toMatchObject({ code: "unknown_transaction" });

  await campaign.budget.startLedger();
  await campaign.grant(old);
  expect(await campaign.status()).toMatchObject({ granted: 2 * old.length });
});

it("does the same after a reload from books that hold more answers than Redis is given", async () => {
  await using campaign = await steppedCampaign();
  const { budget, name, rules, keyOf } = campaign;
  const old = idsOf("old", 30_000);
  const rewards = old.map((id, n) => ({ purchase: buy(id), rewardAmount: 2, decidedAtMs: 1 + n }));
  await seedRewards(budget.books, name, rules, rewards);
  await budget.redis.flushall();

  // While the ids are on their way to Redis, it cannot tell a new id from an old one.
  while ((await budget.redis.exists(keyOf("forgotten-ids"))) === 0) await campaign.syncOnce();
  await campaign.expectPending(["old-9998", "new"]);
  await campaign.catchUp();
  await campaign.expectPending(old.slice(0, 9999).filter((_, n) => n % 20 === 0));
  // After a fault the ceiling rises on demand, so the first reward needs the ledger to sync.
  const first = campaign.grant(["first"]);
  await expect
    .poll(() => campaign.syncOnce().then(() => campaign.status()))
    .toMatchObject({ granted: 60_002 });
  await first;
  await campaign.grant(idsOf("new", 500));

  const bytes = await budget.redis.memory("USAGE", keyOf("forgotten-ids"), "SAMPLES", 0);
  expect(bytes / old.length).toBeLessThan(10);
});

const dumpAndLaterRestore = async ({ budget: { redis }, keyOf }) => {
  const dump = await redis.dumpBuffer(keyOf("forgotten-ids"));
  return () => redis.restore(keyOf("forgotten-ids"), 0, dump, "REPLACE");
};

it.each([
  // Release 0.1.0 dropped answers and kept no such key, so an upgrade starts from the same state.
  [
    "missing",
    ({ budget, keyOf }) =>
      () =>
        budget.redis.del(keyOf("forgotten-ids")),
  ],
  ["restored from an earlier copy", dumpAndLaterRestore],
])("asks the ledger while the forgotten ids are %s, and rebuilds them", async (_, prepare) => {
  await using campaign = await steppedCampaign();
  const inject = await prepare(campaign);
  const old = idsOf("old", 100);
  await campaign.grant(old);
  await campaign.forgetAll();
  await inject();
  await campaign.expectPending([...old, "new"]);

  await campaign.catchUp();
  await campaign.expectPending(old);
  await campaign.grant(["new"]);
  expect(await campaign.status()).toMatchObject({ stranded: 0 });
});

it("does not trust the forgotten ids after a ledger of release 0.1.0 has dropped answers", async () => {
  await using campaign = await steppedCampaign();
  const { budget, keyOf } = campaign;
  await campaign.grant(["old"]);
  await campaign.catchUp();
  // What that release's rotation does, during a rolling upgrade.
  await budget.redis.hdel(keyOf("answers"), "old");
  await budget.redis.hset(keyOf("state"), { generation: 2, hasForgotten: 1 });
  await campaign.expectPending(["old", "new"]);

  await campaign.catchUp();
  await campaign.expectPending(["old"]);
  expect(await campaign.reward(buy("new"))).toEqual(GRANTED);
});

it("stops growing at 100 million ids, and then asks the ledger about every id", async () => {
  await using campaign = await steppedCampaign();
  const { redis } = campaign.budget;
  const key = campaign.keyOf("forgotten-ids");
  const header = JSON.parse(await redis.hget(key, "header"));
  await redis.hset(key, "header", JSON.stringify({ ...header, count: 100_000_000 }));
  await campaign.grant(["old"]);
  await campaign.forgetAll();

  expect(await redis.hkeys(key)).toEqual(["header"]);
  await campaign.expectPending(["old", "new"]);
});
