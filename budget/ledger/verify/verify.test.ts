import { sql } from "kysely";
import { afterAll, beforeAll, expect, it } from "vitest";
import { startBudget } from "../../../test/support/budget.ts";
import { migrationState, redisInfo, verify } from "../index.ts";
import { checkCampaign, checkJournal } from "./books.ts";

let budget;
let name;
beforeAll(async () => {
  budget = await startBudget();
  const campaign = await budget.campaign();
  for (const id of "ab") await campaign.reward({ transactionSn: id, userId: id, amount: 1000 });
  name = campaign.name;
  await budget.sidecar.stop();
  await budget.ledger.stop();
});
afterAll(() => budget.stop());

it("finds nothing wrong after a clean stop", async () => {
  const clean = { problems: [], notes: [] };
  expect(await budget.verify()).toMatchObject({ ok: true, ...clean, campaigns: { [name]: clean } });
});

it.each([
  ["delete from ledger_journal where entry = 2", "the number of entries is 4"],
  ["update ledger_journal set credit = null where entry = 2", "lack a debit or a credit"],
  [
    "update ledger_campaigns set stranded = 5",
    "stranded is JPY 5 in the campaign's totals, but JPY 0",
  ],
  ["update ledger_campaigns set budget = 300", "pass the budget by JPY 100"],
  ["update ledger_rewards set user_id = 'c' where user_id = 'a'", 'the reward of "a" differs'],
  ["update ledger_rewards set record = replace(record, ',200,', ',201,')", "402 in the answers"],
  ["update ledger_journal set transaction_sn = 'a' where entry > 1", "credited more than once"],
])("finds: %s", async (damage, finding) => {
  const trx = await budget.books.db.startTransaction().execute();
  await sql.raw(damage).execute(trx);
  const row = await trx.selectFrom("ledger_campaigns").selectAll().executeTakeFirst();
  const problems = [...(await checkJournal(trx)), ...(await checkCampaign(trx, row)).problems];
  await trx.rollback().execute();
  expect(problems.join("\n")).toContain(finding);
});

it("shows doctor the stores' state", async () => {
  const stores = { ...budget, config: budget.config() };
  expect(await redisInfo(stores)).toMatchObject({ role: "master", maxmemory_policy: "noeviction" });
  expect(await migrationState(stores)).toEqual({ pending: [], unknown: [] });
  expect((await migrationState({ ...stores, dataDir: "nowhere" })).pending).toContain("001-head");
});

it("finds a Redis that disagrees, or is out of reach", async () => {
  await budget.redis.hset(`campaign:counters:{${name}}`, "|userId|a", 0);
  await budget.redis.hdel(`campaign:answers:{${name}}`, "b");
  expect((await budget.verify()).campaigns[name].problems).toEqual([
    "the counter |userId|a is 0 in Redis, but 200 in the database",
    `Redis's record of "b" is not the database's`,
  ]);

  await budget.stopRedis();
  const options = { config: budget.config(), secrets: budget.secrets };
  expect(await verify(budget.books.db, options)).toMatchObject({ ok: false });
  expect(await verify(budget.books.db, { ...options, redisMayBeDown: true })).toMatchObject({
    ok: true,
  });
});
