// The product's sidecar and ledger logic, on the simulation's clock and network.
import { RewardService } from "../../../budget/sidecar/rewards/reward-service.ts";
import { creditDue } from "../../../budget/ledger/books/credits.ts";
import { lookUp } from "../../../budget/ledger/books/booked-rewards.ts";
import { BudgetSync } from "../../../budget/ledger/sync/budget-sync.ts";
import { databaseLink, RedisLink } from "./network.ts";
import { CAMPAIGN } from "./servers.ts";
import { Life, Outage } from "./time.ts";

const REST_MS = { urgent: 1, busy: 40, idle: 100 };
const ROUND_MS = 400;
const EXPECTED_CODES = ["not_loaded", "not_replicated"];

function newProcess(world, kind) {
  const name = `${kind}${++world.started}`;
  const life = new Life(world.time, world.dice.between(-300, 300));
  let marks = 0;
  return {
    name,
    life,
    redis: new RedisLink(world, life, name),
    newLinkId: () => `${name}.${marks++}`,
    onFault: (error) => {
      const isExpected = error instanceof Outage || EXPECTED_CODES.includes(error.code);
      if (!isExpected) world.fail(`${name} threw ${error.stack}`);
    },
  };
}

/** `turn` may say how long to rest. */
async function repeat({ life, onFault }, turn) {
  for (;;) await life.sleep((await turn().catch(onFault)) ?? ROUND_MS);
}

export function startSidecar(world) {
  const sidecar = newProcess(world, "sidecar");
  const { life } = sidecar;
  const db = databaseLink(world, life);
  async function askLedger(campaign, ids) {
    if (!world.ledgers.some((ledger) => ledger.life.isAlive)) throw new Outage("no ledger");
    const records = await lookUp(db, campaign, ids);
    const newId = ids[records.indexOf(null)];
    if (world.plan.strandsNothing && newId !== undefined)
      world.fail(`a new id needed the ledger: ${newId}`);
    await life.sleep(world.dice.between(1, 20));
    return records;
  }
  const ports = { ...sidecar, askLedger, clock: life, drawKey: () => `key ${world.seed}` };
  const rewardService = new RewardService(
    { campaign: CAMPAIGN, minReplicas: world.plan.minReplicas },
    ports,
  );
  void repeat(sidecar, () => rewardService.watch(world.rules).then(() => ROUND_MS));
  return { ...sidecar, rewardService };
}

export function startLedger(world) {
  const ledger = newProcess(world, "ledger");
  const { name, life, redis } = ledger;
  const store = { db: databaseLink(world, life), nowMs: life.nowMs };
  async function withFormerMaster(work) {
    if (redis.former === undefined) return;
    const link = new RedisLink(world, life, name);
    link.confinedTo = redis.former;
    link.isCutOff = redis.confinedTo !== undefined || world.isolated.has(redis.former);
    await work(link);
  }
  const write = (facts, message) => world.note(() => `${name} ${message} ${JSON.stringify(facts)}`);
  const log = { info: write, warn: write };
  const budgetSync = new BudgetSync(CAMPAIGN, { ...store, ...ledger, withFormerMaster, log });

  let isStopping = false;
  void repeat(ledger, async () => {
    if (!isStopping) return REST_MS[await budgetSync.syncOnce(world.rules)];
    await budgetSync.releaseCeiling(world.rules).finally(() => (life.isAlive = false));
  });
  void repeat(ledger, () => creditDue(store).then(() => ROUND_MS));
  return { ...ledger, stop: () => (isStopping = true) };
}
