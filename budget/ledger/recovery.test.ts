import { expect, it, onTestFinished } from "vitest";
import { LedgerScripts, RedisConnection } from "../store/index.ts";
import { createLogger } from "../../service/log.ts";
import { call, campaignAt, startBudget } from "../../test/support/budget.ts";
import { booksId } from "./books/books-id.ts";
import { inTransaction } from "./books/transaction.ts";

const buy = (transactionSn, amount, userId = "u") => ({ transactionSn, userId, amount });
const granted = (rewardAmount) => ({ outcome: "granted", rewardAmount });
const PENDING = { outcome: "pending", rewardAmount: 0 };
const checks = async ({ url }) => (await call(`${url}/readyz`)).body.checks;

it("strands nothing and keeps everything over a clean stop and start, in any order of starting", async () => {
  await using budget = await startBudget();
  const { name, reward } = await budget.campaign({ maxPerUser: 300 });
  await reward(buy("a", 1000));
  await budget.sidecar.stop();
  await budget.ledger.stop();
  await budget.stopRedis();

  const sidecar = await budget.addSidecar();
  const campaign = campaignAt(sidecar.url, name);
  expect((await call(`${campaign.url}/rewards`, buy("b", 1000))).body).toEqual(PENDING);
  expect(await checks(sidecar)).toEqual({
    redis: false,
    ledger: false,
    clock: true,
    campaigns: false,
  });
  await budget.startLedger();
  await budget.startRedis();
  await expect
    .poll(() => checks(sidecar))
    .toEqual({ redis: true, ledger: true, clock: true, campaigns: true });

  expect(await campaign.status()).toMatchObject({ granted: 200, stranded: 0, remaining: 999_800 });
  expect(await campaign.reward(buy("a", 1000))).toEqual(granted(200));
  expect(await campaign.reward(buy("b", 1000))).toEqual(granted(100));
});

async function dump(redis) {
  const keys = await redis.keys("campaign:*");
  return Promise.all(keys.map(async (key) => [key, await redis.dumpBuffer(key)]));
}

function restore(redis, dumped) {
  const all = redis.multi();
  for (const [key, value] of dumped) all.restore(key, 0, value, "REPLACE");
  return all.exec();
}

const evict =
  (kind) =>
  ({ redis }, name) =>
    redis.del(`campaign:${kind}:{${name}}`);

it.each([
  ["a wipe", ({ redis }) => redis.flushall()],
  ["old keys restored in place", ({ redis }, _, old) => restore(redis, old)],
  ["a restart", (budget) => budget.stopRedis("SIGKILL").then(budget.startRedis)],
  ...["state", "outbox", "answers", "older-answers", "counters"].map((kind) => [
    `losing its ${kind}`,
    evict(kind),
  ]),
])("strands one ceiling, and keeps caps and ids, after %s", async (_, fault) => {
  await using budget = await startBudget();
  const campaign = await budget.campaign({ maxPerUser: 300 });
  await budget.booked(campaign.name);
  const old = await dump(budget.redis);
  await campaign.reward(buy("a", 1000));
  await budget.booked(campaign.name);
  await fault(budget, campaign.name, old);

  expect(await campaign.reward(buy("b", 1000))).toEqual(granted(100));
  expect(await campaign.reward(buy("a", 1000))).toEqual(granted(200));
  expect(await campaign.status()).toMatchObject({
    granted: 300,
    stranded: 10_000,
    remaining: 989_700,
  });
});

it("grants nothing from restored keys, though nobody who saw newer ones is running", async () => {
  await using budget = await startBudget();
  const campaign = await budget.campaign({ budget: 200, maxUnbooked: 200 });
  await budget.booked(campaign.name);
  const old = await dump(budget.redis);
  expect(await campaign.reward(buy("a", 1000))).toEqual(granted(200));
  await budget.sidecar.stop();
  await budget.ledger.stop();
  await restore(budget.redis, old);

  const fresh = campaignAt((await budget.addSidecar()).url, campaign.name);
  expect((await call(`${fresh.url}/rewards`, buy("b", 1000))).body).toEqual(PENDING);
  await budget.startLedger();
  expect(await fresh.reward(buy("b", 1000))).toMatchObject({ outcome: "exhausted" });
});

it("pays from stranded money what it finds unbooked in an earlier epoch's outbox", async () => {
  await using budget = await startBudget();
  const campaign = await budget.campaign({ maxPerUser: 300 });
  await budget.booked(campaign.name);
  // Holding the books' lock keeps the grant unbooked, while another ledger gives the epoch up.
  await inTransaction(budget.books, async (transaction) => {
    expect(await campaign.reward(buy("a", 1000))).toEqual(granted(200));
    (await transaction.campaign(campaign.name)).abandonEpoch("missing");
  });

  await expect.poll(campaign.status).toMatchObject({ granted: 200, stranded: 9800 });
  expect(await campaign.reward(buy("b", 1000))).toEqual(granted(100));
});

it("reads no old-epoch entries from a live epoch, which another ledger may just have loaded", async () => {
  await using budget = await startBudget();
  const campaign = await budget.campaign();
  await budget.ledger.stop();
  await campaign.unconfirmedPause();
  const log = createLogger("test", "silent");
  const redis = new RedisConnection({ ...budget, config: budget.config().redis, log });
  onTestFinished(() => redis.close());
  await redis.firstAttempt();
  const scripts = new LedgerScripts(redis, campaign.name, () => "mark");
  const oldEntries = async () => scripts.entriesFromOldEpochs(await booksId(budget.books.db), 1, 0);

  expect(await oldEntries()).toEqual([]);
  await budget.redis.hset(`campaign:state:{${campaign.name}}`, "fenced", 1);
  expect(await oldEntries()).not.toEqual([]);
});

it("drops the counters of days that no purchase can reach", async () => {
  await using budget = await startBudget();
  const campaign = await budget.campaign({ timeZone: "UTC", maxPerUserPerDay: 300 });
  await campaign.reward(buy("a", 1000));
  await budget.booked(campaign.name);
  const key = `campaign:counters:{${campaign.name}}`;
  const live = await budget.redis.hkeys(key);
  const old = { campaign: campaign.name, name: "2018-12-04|userId|u", value: 5 };
  await budget.books.db.insertInto("ledger_counters").values(old).execute();
  await budget.redis.hset(key, old.name, old.value);
  await budget.addLedger();
  await expect.poll(() => budget.redis.hkeys(key)).toEqual(live);
});

it("loses nothing to a script flush, or to a changed budget key", async () => {
  await using budget = await startBudget();
  const campaign = await budget.campaign({ budget: 300 });
  await campaign.reward(buy("a", 1000));
  await budget.redis.script("FLUSH");
  await budget.redis.set(`campaign:budget:{${campaign.name}}`, 5000);
  await expect.poll(() => budget.redis.get(`campaign:budget:{${campaign.name}}`)).toBe("100");
  expect(await campaign.reward(buy("b", 500))).toEqual(granted(100));
  expect(await campaign.status()).toMatchObject({ granted: 300, stranded: 0, remaining: 0 });
});

it("strands no more when an idle Redis fails again", async () => {
  await using budget = await startBudget();
  const campaign = await budget.campaign();
  for (let wipes = 0; wipes < 3; wipes++) {
    await budget.booked(campaign.name);
    await budget.redis.flushall();
    expect(await campaign.status()).toMatchObject({ stranded: 10_000 });
  }
});

it("keeps a pause and a closure over a reload", async () => {
  await using budget = await startBudget();
  const [paused, closed] = [
    await budget.campaign(),
    await budget.campaign({ budget: 100, maxPerPayment: 200 }),
  ];
  await paused.pause();
  await closed.reward(buy("a", 1000));
  await Promise.all([budget.booked(paused.name), budget.booked(closed.name)]);
  await budget.redis.flushall();
  expect(await paused.status()).toMatchObject({ status: "paused", stranded: 0 });
  expect(await closed.status()).toMatchObject({ status: "closed", stranded: 0 });
});

it("refuses to take over a Redis that another database loaded", async () => {
  await using budget = await startBudget();
  const campaign = await budget.campaign();
  await campaign.reward(buy("a", 1000));
  await budget.ledger.stop();
  await budget.books.db.updateTable("ledger_head").set({ id: "another" }).execute();
  await budget.startLedger();
  await expect
    .poll(() => checks(budget.ledger))
    .toMatchObject({ database: true, campaigns: false });
  expect((await call(`${campaign.url}/rewards`, buy("b", 1000))).body).toEqual(PENDING);

  await budget.redis.del(`campaign:state:{${campaign.name}}`);
  expect(await campaign.reward(buy("b", 1000))).toEqual(granted(200));
});

it("keeps granting under the old rules when a reload changes the currency, and says so", async () => {
  await using budget = await startBudget();
  const campaign = await budget.campaign();
  budget.changeCampaign(campaign.name, { currency: "USD", budget: 5, cashback: "50%" });
  expect(await campaign.reward(buy("a", 1000))).toEqual(granted(200));
  await expect.poll(() => budget.wallet("u")).toEqual({ JPY: { accrued: 0, credited: 200 } });
  expect(await checks(budget.ledger)).toMatchObject({ currencies: false });
  expect(await campaign.status()).toMatchObject({ currency: "JPY", budget: 1_000_000 });

  budget.reconfigure({ ledger: undefined });
  await expect(budget.addSidecar()).rejects.toThrow("add ledger: { url");
});

it("takes back the ceiling of a campaign that leaves the config", async () => {
  await using budget = await startBudget();
  const campaign = await budget.campaign();
  await campaign.reward(buy("a", 1000));
  budget.reconfigure({ campaigns: {} });
  const row = () => budget.books.db.selectFrom("ledger_campaigns").selectAll().executeTakeFirst();
  await expect.poll(row).toMatchObject({ granted: 200, spent: 200, ceiling: 200 });
});
