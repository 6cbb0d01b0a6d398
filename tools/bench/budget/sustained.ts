// The reference campaign at 2,500 rewards a second for a minute, on two sidecars, Redis and a ledger.
// Requests leave on schedule however slow the answers are, and are timed from when they were due.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { Pool } from "undici";
import { invariant } from "../../../contracts/errors.ts";
import { cpuSeconds } from "../../programs/usage.ts";
import { median } from "../../shared/statistics.ts";
import { interleave, printFigure } from "../harness/rounds.ts";
import { campaignsNamed, headers, ONE_CAP, setUp, USERS } from "./support/setup.ts";

const PER_SECOND = 2500;
const SECONDS = 60;
const WARM_UP_SECONDS = 5;
const ROUNDS = 5;
const ROUND_SECONDS = 3;
const CLOSINGS = 9;

const giveaway = {
  ...ONE_CAP,
  budget: 10_000_000_000,
  lottery: { oneIn: 40, max: 100_000 },
  maxPerPayment: 100_000,
  maxPerUser: 250_000,
};
await using setup = await setUp({
  giveaway,
  // Once Redis has dropped answers, as in any long campaign, each id is checked against the old ones.
  long: { ...giveaway, retryWindow: "1s" },
  ...campaignsNamed(CLOSINGS, { ...ONE_CAP, budget: 500 }),
});
const ledger = await setup.serve("ledger");
const sidecars = [await setup.serve("sidecar"), await setup.serve("sidecar")];
const pools = sidecars.map(({ url }) => new Pool(url, { connections: 256 }));
const redis = new Redis(setup.redis.url);

async function ask(sidecar: number, campaign: string): Promise<string> {
  const body = JSON.stringify({
    transactionSn: randomUUID(),
    userId: `user-${Math.floor(Math.random() * USERS)}`,
    amount: 2500,
    purchasedAt: new Date(),
  });
  const path = `/v1/campaigns/${campaign}/rewards`;
  const response = await pools[sidecar % 2]?.request({ method: "POST", path, headers, body });
  invariant(response?.statusCode === 200, "every request is answered");
  return ((await response.body.json()) as { outcome: string }).outcome;
}

async function unbooked(): Promise<number> {
  const [seq, booked] = await redis.hmget("campaign:state:{giveaway}", "seq", "booked");
  return Number(seq) - Number(booked);
}

interface Offered {
  tookMs: number[];
  pending: number;
}

async function offer(campaign: string, perSecond: number, seconds: number): Promise<Offered> {
  const result = { tookMs: [] as number[], pending: 0 };
  const answers: Promise<void>[] = [];
  const startMs = performance.now();
  for (let n = 0; n < perSecond * seconds; n++) {
    const dueMs = startMs + (1000 * n) / perSecond;
    const earlyMs = dueMs - performance.now();
    if (earlyMs > 0) await sleep(earlyMs);
    const answered = ask(n, campaign).then((outcome) => {
      const tookMs = performance.now() - dueMs;
      result.tookMs.push(tookMs);
      // A checkout gives up at 250 ms, whatever the sidecar says after that.
      if (outcome === "pending" || tookMs > 250) result.pending++;
    });
    answers.push(answered);
  }
  await Promise.all(answers);
  return result;
}

function report({ tookMs, pending }: Offered): void {
  const share = (100 * pending) / tookMs.length;
  const sorted = tookMs.toSorted((a, b) => a - b);
  const [p50, p99] = [0.5, 0.99].map((q) => sorted[Math.floor(q * sorted.length)]?.toFixed(1));
  const pendingText = `${pending} of ${tookMs.length} (${share.toFixed(3)}%)`;
  printFigure("pending or late", pendingText, { text: "under 0.1%", met: share < 0.1 });
  printFigure("latency", `P50 ${p50} ms, P99 ${p99} ms`);
}

while ((await ask(0, "giveaway")) === "pending");
await offer("giveaway", PER_SECOND / 2, WARM_UP_SECONDS);

const parts = { sidecars, ledger: [ledger], Redis: [setup.redis] };
const cpu = (): number[] =>
  Object.values(parts).map((each) => each.reduce((sum, { pid }) => sum + cpuSeconds(pid), 0));
const cpuBefore = cpu();
const lags: number[] = [];
const sampling = setInterval(() => void unbooked().then((lag) => lags.push(lag)), 250);
const offered = await offer("giveaway", PER_SECOND, SECONDS);
clearInterval(sampling);
const cores = cpu().map((seconds, i) => ((seconds - (cpuBefore[i] ?? 0)) / SECONDS).toFixed(2));

report(offered);
const lagText = `median ${median(lags)}, most ${Math.max(...lags)}, last ${lags.at(-1)}`;
const keptUp = (lags.at(-1) ?? Infinity) < PER_SECOND;
printFigure("records not yet booked", lagText, { text: "ends under a second's", met: keptUp });
printFigure(
  "cores used",
  Object.keys(parts)
    .map((name, i) => `${name} ${cores[i]}`)
    .join(", "),
);

const gapsMs: number[] = [];
for (let n = 0; n < CLOSINGS; n++) {
  invariant((await ask(0, `round-${n}`)) === "granted", "the last yen is granted");
  const grantedMs = performance.now();
  invariant((await ask(1, `round-${n}`)) === "exhausted", "the very next request is refused");
  gapsMs.push(performance.now() - grantedMs);
}
const gapText = `median ${median(gapsMs).toFixed(1)} ms, most ${Math.max(...gapsMs).toFixed(1)} ms`;
printFigure("from the last yen to the first refusal on another sidecar", gapText);

console.log("Past the retry window, so that Redis has dropped old answers:");
await offer("long", PER_SECOND / 2, WARM_UP_SECONDS);
invariant(
  (await redis.hget("campaign:state:{long}", "hasForgotten")) === "1",
  "answers are dropped",
);
const lateRounds: Offered[] = [];
const p50s = await interleave(ROUNDS, {
  early: async () => median((await offer("giveaway", PER_SECOND, ROUND_SECONDS)).tookMs),
  late: async () => {
    const round = await offer("long", PER_SECOND, ROUND_SECONDS);
    lateRounds.push(round);
    return median(round.tookMs);
  },
});
report({
  tookMs: lateRounds.flatMap((round) => round.tookMs),
  pending: lateRounds.reduce((sum, round) => sum + round.pending, 0),
});
const ratios = p50s.late.map((lateMs, round) => lateMs / (p50s.early[round] ?? NaN));
const range = `${Math.min(...ratios).toFixed(2)}-${Math.max(...ratios).toFixed(2)}`;
const times = `${median(p50s.late).toFixed(1)} against ${median(p50s.early).toFixed(1)} ms`;
printFigure("late P50", `${median(ratios).toFixed(2)}× the early P50 (rounds ${range}; ${times})`, {
  text: "at most 1.5×",
  met: median(ratios) <= 1.5,
});

redis.disconnect();
await Promise.all(pools.map((pool) => pool.close()));
