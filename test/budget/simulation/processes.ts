// The product's sidecar and ledger logic, on the simulation's clock and network.
import { RewardService } from "../../../budget/sidecar/rewards/reward-service.ts";
import { creditDue } from "../../../budget/ledger/books/credits.ts";
import { lookUp } from "../../../budget/ledger/books/booked-rewards.ts";
import { BudgetSync } from "../../../budget/ledger/sync/budget-sync.ts";
import { databaseLink, RedisLink } from "./network.ts";
import { CAMPAIGN } from "./servers.ts";
import { ProcessClock, Outage } from "./time.ts";

const REST_MS = { urgent: 1, busy: 40, idle: 100 };
const ROUND_MS = 400;
const EXPECTED_CODES = ["not_loaded", "not_replicated"];

function newProcess(world, kind) {
  const name = `${kind}${++world.started}`;
  const clock = new ProcessClock(world.time, world.random.between(-300, 300));
  let linkIds = 0;
  return {
    name,
    clock,
    redis: new RedisLink(world, clock, name),
    newLinkId: () => `${name}.${linkIds++}`,
    onFault: (error) => {
      const isExpected = error instanceof Outage || EXPECTED_CODES.includes(error.code);
      if (!isExpected) world.fail(`${name} threw ${error.stack}`);
    },
  };
}

/** Calls `step` for ever. It may return how long to wait before the next call. */
async function repeat({ clock, onFault }, step) {
  for (;;) await clock.sleep((await step().catch(onFault)) ?? ROUND_MS);
}

export function startSidecar(world) {
  const sidecar = newProcess(world, "sidecar");
  const { clock } = sidecar;
  const db = databaseLink(world, clock);
  async function askLedger(campaign, ids) {
    if (!world.ledgers.some((ledger) => ledger.clock.isAlive)) throw new Outage("no ledger");
    const records = await lookUp(db, campaign, ids);
    const newId = ids[records.indexOf(null)];
    if (world.plan.strandsNothing && newId !== undefined)
      world.fail(`a new id needed the ledger: ${newId}`);
    await clock.sleep(world.random.between(1, 20));
    return records;
  }
  const dependencies = { ...sidecar, askLedger, clock, drawKey: () => `key ${world.seed}` };
  const rewardService = new RewardService(
    { campaign: CAMPAIGN, minReplicas: world.plan.minReplicas },
    dependencies,
  );
  void repeat(sidecar, () => rewardService.watch(world.rules).then(() => ROUND_MS));
  return { ...sidecar, rewardService };
}

export function startLedger(world) {
  const ledger = newProcess(world, "ledger");
  const { name, clock, redis } = ledger;
  const store = { db: databaseLink(world, clock), nowMs: clock.nowMs };
  async function withFormerMaster(work) {
    if (redis.former === undefined) return;
    const link = new RedisLink(world, clock, name);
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
    await budgetSync.releaseCeiling(world.rules).finally(() => (clock.isAlive = false));
  });
  void repeat(ledger, () => creditDue(store).then(() => ROUND_MS));
  return { ...ledger, stop: () => (isStopping = true) };
}
