// Runs one history. First come purchases and faults. Then the faults end, and the rest of the budget is spent.
import { Kysely } from "kysely";
import { releaseStranded } from "../../../budget/ledger/books/stranded.ts";
import { migrate } from "../../../budget/ledger/database/migrate.ts";
import { sqliteDialect } from "../../../service/sqlite-dialect.ts";
import { Checkouts } from "./checkouts.ts";
import { later, rejoin } from "./faults.ts";
import { checkAnswer, checkBooks, checkLosses, checkRefunds, checkSpending } from "./invariants.ts";
import { pauseForAWhile, payIfLost } from "./operators.ts";
import { planFor, rulesFor } from "./plan.ts";
import { startLedger, startSidecar } from "./processes.ts";
import { CAMPAIGN, Servers } from "./servers.ts";
import { createRandom, Time } from "./time.ts";

const WARM_UP_MS = 150;
const FAULT_PHASE_MS = 700;
/** Longer than a ledger waits on a Redis that looks deposed. */
const RECOVERY_LIMIT_MS = 45_000;

class InvariantBroken extends Error {}

async function createWorld(runner, seed, onNote) {
  const [random, time] = [createRandom(seed), new Time()];
  const [plan, rules] = [planFor(random), rulesFor(random)];
  const dialect = sqliteDialect(":memory:");
  const driver = dialect.createDriver();
  const db = new Kysely({ dialect: { ...dialect, createDriver: () => driver } });
  await migrate(db, "sqlite");

  const world = {
    runner,
    seed,
    random,
    time,
    plan,
    rules,
    dialect,
    driver,
    /** The books, with no network in between. */
    store: { db, nowMs: time.nowMs },
    servers: new Servers(runner, 1 + plan.replicas),
    isolated: new Set(),
    faultRates: { ...plan.faultRates },
    budgets: [rules.budget],
    /** Above 0 only after a running server's memory was rolled back. */
    allowedOverrun: 0,
    started: 0,
    stepsToCome: 0,
    failure: undefined,
    fail: (why) => void (world.failure ??= why),
    note: (describe) => onNote?.(`${String(time.elapsedMs).padStart(6)} ${describe()}`),
    onAnswer: (payment, answer) => checkAnswer(world, payment, answer),
    onRefund: (payment) => checkRefunds(world, payment),
    isOperating: false,
  };
  world.checkouts = new Checkouts(world);
  world.ledgers = Array.from({ length: plan.ledgers }, () => startLedger(world));
  world.sidecars = Array.from({ length: plan.sidecars }, () => startSidecar(world));
  world.note(() => JSON.stringify({ ...plan, faults: undefined, rules }));
  return world;
}

/** Advances the simulated clock until `work` is done. */
async function finish(world, what, work) {
  let outcome;
  void work.then((result) => (outcome = { result }));
  const isOver = await world.time.runUntil(() => outcome ?? world.failure, RECOVERY_LIMIT_MS);
  if (!isOver) world.fail(`stuck: ${what}`);
  if (world.failure !== undefined) throw new InvariantBroken();
  return outcome.result;
}

async function until({ time }, isDone) {
  while (!(await isDone())) await time.sleep(20);
}

async function injectFaults(world) {
  const { random, time, plan, checkouts } = world;
  await time.sleep(WARM_UP_MS);
  const sometime = (action) => later(world, action, FAULT_PHASE_MS);
  const toSomePayment = (action) => () => {
    const payment = random.pick(checkouts.payments);
    if (payment !== undefined) void action(payment);
  };
  for (let count = 0; count < plan.purchases; count++) {
    sometime(() => void checkouts.buy());
    if (random.chance(0.4)) sometime(toSomePayment((payment) => checkouts.ask(payment)));
    if (random.chance(0.25)) sometime(toSomePayment((payment) => checkouts.refund(payment)));
  }
  if (plan.hasPause) sometime(() => void pauseForAWhile(world));
  for (const jumpMs of plan.jumpsMs) sometime(() => (time.jumpMs += jumpMs));
  for (const [name, inject] of plan.faults) {
    sometime(async () => {
      const detail = await inject(world);
      world.note(() => `FAULT ${name} ${detail ?? ""}`);
    });
  }
  await until(world, () => world.stepsToCome === 0);
}

async function endFaults(world) {
  const { servers, sidecars, ledgers, checkouts } = world;
  world.note(() => "FAULTS END");
  world.faultRates.loss = world.faultRates.slow = world.faultRates.staleSentinel = 0;
  for (const server of servers.all) rejoin(world, server);
  for (const { redis } of [...sidecars, ...ledgers]) redis.reconnect();
  await until(world, () => checkouts.waiting === 0 && !world.isOperating);
}

/** Waits until every hold has ended, and Redis and SQL have heard all from each other. */
async function settle(world) {
  const { runner, servers, store, time } = world;
  time.jumpMs += 1200;
  let isSettled = false;
  async function look() {
    const state = await runner.redis.hgetall(`${servers.elected.prefix}campaign:state:{sale}`);
    const row = await store.db.selectFrom("ledger_campaigns").selectAll().executeTakeFirst();
    const queued = await store.db.selectFrom("ledger_corrections").selectAll().execute();
    const rewards = store.db.selectFrom("ledger_rewards").select("net");
    const held = await rewards.where("credit_due_ms", "is not", null).execute();
    const isHeard = state.seq === state.booked && Number(state.revision) === row.revision;
    const isInForce = row.budget === world.rules.budget && Number(state.epoch) === row.epoch;
    isSettled = isHeard && isInForce && queued.length + held.length === 0;
    if (!isSettled) time.after(100, look);
  }
  time.after(0, look);
  const settling = until(world, () => isSettled);
  await finish(world, "settling", settling);
}

/** Repeats every purchase and refund, none of which may move money a second time. */
function askEverythingAgain({ checkouts }) {
  const calls = checkouts.payments.flatMap((payment) => {
    const refunds = payment.refunds.filter((refund) => !refund.isReversal);
    return [checkouts.ask(payment), ...refunds.map((one) => checkouts.sendRefund(payment, one))];
  });
  return Promise.all(calls);
}

async function spendTheRest(world) {
  const { checkouts } = world;
  for (let count = 0; ; count++) {
    const answer = await checkouts.buy({ userId: `late${count}`, amount: 4000 });
    if (answer?.outcome !== "granted") return;
    await checkSpending(world, world.rules.budget);
  }
}

async function runPhases(world) {
  const { random, store, checkouts } = world;
  await finish(world, "the fault phase", injectFaults(world));
  await finish(world, "answers after the faults", endFaults(world));
  await settle(world);
  const found = await checkLosses(world);

  if (found.lost > 0 && random.chance(0.7)) {
    for (const payment of checkouts.payments) await payIfLost(world, payment);
    await settle(world);
  }
  await finish(world, "asking again", askEverythingAgain(world));
  await settle(world);
  const { lost, stranded } = await checkLosses(world);
  if (stranded > lost && random.chance(0.5)) {
    const why = { releaseId: "rest", reason: "nobody was promised it", by: "operator" };
    await releaseStranded(store, { campaign: CAMPAIGN, amount: stranded - lost, ...why });
    await settle(world);
  }

  await finish(world, "spending the rest", spendTheRest(world));
  await settle(world);
  await checkBooks(
    world,
    await finish(world, "the status", world.sidecars[0].rewardService.status()),
  );
  return found;
}

/** `failure` says which promise was broken, if any. */
export async function runHistory(runner, seed: number, onNote?) {
  const world = await createWorld(runner, seed, onNote);
  const found = await runPhases(world).catch((error) => {
    if (!(error instanceof InvariantBroken)) world.fail(error.stack);
  });
  await world.servers.discard();
  await world.store.db.destroy();
  const { plan, failure, checkouts, budgets } = world;
  const overrun = Math.max(0, checkouts.owed - Math.max(...budgets));
  const counts = { faults: plan.faults.length, payments: checkouts.payments.length };
  return { seed, kind: plan.kind, failure, overrun, ...counts, ...found };
}
