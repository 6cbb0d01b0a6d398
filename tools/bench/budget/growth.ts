// Whether a grant costs more, or Redis holds more, as a campaign goes on. The clock is simulated at
// 2,500 grants a second. `node tools/bench/budget/growth.ts 2000000` runs the full size.
import { randomUUID } from "node:crypto";
import { Redis } from "ioredis";
import { systemClock } from "../../../budget/sidecar/rewards/dependencies.ts";
import { cpuSeconds } from "../../programs/usage.ts";
import { printFigure } from "../harness/rounds.ts";
import { closedLoop, ONE_CAP, setUp, USERS } from "./support/setup.ts";

const TOTAL = Number(process.argv[2] ?? 400_000);
const FIRST = 200_000;
/** Each figure is for this many grants before the count at which it is reported: two retry windows. */
const MEASURED = 100_000;
const STEP = 1000;

let granted = 0;
const startMs = Date.now();
const clock = { ...systemClock, nowMs: () => startMs + Math.floor(granted / 2.5) };
await using setup = await setUp({ giveaway: { ...ONE_CAP, retryWindow: "20s" } });
const { rewardService, budgetSync, rules } = await setup.open("giveaway", clock);
const redis = new Redis(setup.redis.url);

function ownSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

async function grantOne(n: number): Promise<void> {
  const userId = `user-${((granted + n) * 7919) % USERS}`;
  const purchase = {
    transactionSn: randomUUID(),
    userId,
    amount: 2500,
    purchasedAtMs: clock.nowMs(),
  };
  while ((await rewardService.reward(rules, purchase)).outcome === "pending");
}

/** Gives each part's CPU time for a grant, in microseconds, and the most that Redis held, in MB. */
async function grantUpTo(count: number): Promise<Record<string, number>> {
  const [from, redisBefore] = [granted, cpuSeconds(setup.redis.pid)];
  let [sidecar, ledger, bytes] = [0, 0, 0];
  for (; granted < count; granted += STEP) {
    const before = ownSeconds();
    await closedLoop(STEP, 256, grantOne);
    const between = ownSeconds();
    await budgetSync.syncOnce(rules);
    sidecar += between - before;
    ledger += ownSeconds() - between;
    bytes = Math.max(bytes, Number(/used_memory:(\d+)/.exec(await redis.info("memory"))?.[1]));
  }
  const micros = (seconds: number): number => (1e6 * seconds) / (count - from);
  return {
    "Redis's memory, MB": bytes / 1e6,
    "Redis's CPU for a grant, µs": micros(cpuSeconds(setup.redis.pid) - redisBefore),
    "the sidecar's, µs": micros(sidecar),
    "the ledger's, on SQLite, µs": micros(ledger),
  };
}

async function measureAt(count: number): Promise<Record<string, number>> {
  await grantUpTo(count - MEASURED);
  return grantUpTo(count);
}

const [early, late] = [await measureAt(FIRST), await measureAt(TOTAL)];
await redis.flushall();
const wipedMs = performance.now();
const sinceWiped = (): string => `${Math.round(performance.now() - wipedMs)} ms`;
do await budgetSync.syncOnce(rules);
while (!budgetSync.state.isLoaded);
printFigure(`reloading a wiped Redis with ${USERS} users`, sinceWiped());
while ((await budgetSync.syncOnce(rules)) !== "idle");
printFigure(`  until it has all ${TOTAL} old ids too`, sinceWiped());
redis.disconnect();
for (const [what, before] of Object.entries(early)) {
  const after = late[what] ?? NaN;
  const figures = `${before.toFixed(1)} at ${FIRST} grants, ${after.toFixed(1)} at ${TOTAL}`;
  printFigure(what, `${(after / before).toFixed(2)}× (${figures})`);
}
