// Scores a run over the seconds of the surge.
import { mean, sumOf } from "../../admitter/index.ts";
import type { Second } from "./model/run.ts";
import type { Targets } from "./scenarios.ts";

export interface Limits {
  /** Null when the config sets no target. A second is then judged by its queueing delay. */
  latencyP99Ms: number | null;
  /** Null when no signal watches the CPU. */
  cpu: number | null;
}

/** The fields are percentages, except those that end in `Seconds`. */
export interface Score {
  /** Completed purchases, relative to those of the best fixed rate. */
  purchases: number;
  /** The seconds over target. `hotCpu` is the seconds with CPU well over its limit. */
  overTarget: number;
  hotCpu: number;
  /** The admitted visitors' requests, retries included, that were shed or timed out. */
  shed: number;
  checkoutsShed: number;
  /** The mean share of the backend that is busy in the second half of the run. */
  utilisation: number;
  longestBadSpellSeconds: number;
  /** The time until the load reaches 90% of the best fixed rate's. Null if it never does. */
  fullAfterSeconds: number | null;
}

/** CPU counts as hot above this multiple of its limit, which is 72% for a limit of 65%. */
const HOT_CPU = 72 / 65;
/** A period of bad seconds ends only after this many good ones in a row. */
export const GOOD_SECONDS = 5;

/** With no latency target, a second is over target if its requests queued this long on average. */
const MAX_DELAY_MS = 1000;
/** A backend that is busier than this has no room for a burst, even if it has not failed yet. */
const MAX_UTILISATION = 95;

export const isOverTarget = (second: Second, { latencyP99Ms }: Limits): boolean =>
  latencyP99Ms === null ? second.delayMs > MAX_DELAY_MS : second.p99Ms > latencyP99Ms;

export const surgeOf = (run: Second[]): Second[] => run.filter(({ second }) => second >= 0);
export const plateauOf = (run: Second[]): Second[] => run.slice(run.length / 2);

const purchasesOf = (run: Second[]): number =>
  sumOf(run, (it) => it.asked.checkout - it.lost.checkout);
const asked = ({ asked: { checkout, browse } }: Second): number => checkout + browse;
const lost = ({ lost: { checkout, browse } }: Second): number => checkout + browse;
const percent = (part: number, whole: number): number => (whole > 0 ? (100 * part) / whole : 0);

/** Returns the length of the longest period of bad seconds, including its short good gaps. */
function longestRun(badSeconds: number[]): number {
  let longest = 0;
  let start = 0;
  let last = -Infinity;
  for (const second of badSeconds) {
    if (second - last > GOOD_SECONDS) start = second;
    last = second;
    longest = Math.max(longest, second - start + 1);
  }
  return longest;
}

function fullAfter(surge: Second[], baseline: Second[]): number | null {
  const loadOf = (seconds: Second[]): number => mean(seconds.map(({ units }) => units));
  const full = 0.9 * loadOf(plateauOf(baseline));
  return surge.find((_, at) => at >= 5 && loadOf(surge.slice(at - 5, at)) >= full)?.second ?? null;
}

export function score(run: Second[], baseline: Second[], limits: Limits): Score {
  const surge = surgeOf(run);
  const isOver = (second: Second): boolean => isOverTarget(second, limits);
  const isHot = ({ cpu }: Second): boolean => cpu > HOT_CPU * (limits.cpu ?? Infinity);
  const bad = surge.filter((second) => isOver(second) || lost(second) > asked(second) / 100);
  return {
    purchases: percent(purchasesOf(surge), purchasesOf(surgeOf(baseline))),
    overTarget: percent(surge.filter(isOver).length, surge.length),
    hotCpu: percent(surge.filter(isHot).length, surge.length),
    shed: percent(sumOf(surge, lost), sumOf(surge, asked)),
    checkoutsShed: percent(
      sumOf(surge, (it) => it.lost.checkout),
      sumOf(surge, (it) => it.asked.checkout),
    ),
    utilisation: 100 * mean(plateauOf(run).map(({ utilisation }) => utilisation)),
    longestBadSpellSeconds: longestRun(bad.map(({ second }) => second)),
    fullAfterSeconds: fullAfter(surge, baseline),
  };
}

export function isGood({ purchases, overTarget, shed, hotCpu, utilisation }: Score): boolean {
  const hasRoom = hotCpu <= 10 && utilisation <= MAX_UTILISATION;
  return purchases >= 80 && overTarget <= 5 && shed <= 1 && hasRoom;
}

/** The figures that miss their targets. */
export function misses(scored: Score, targets: Targets): (keyof Score)[] {
  // The tolerance absorbs floating-point error in sums that should be zero.
  const over = (value: number | null, max?: number): boolean =>
    max !== undefined && (value ?? Infinity) > max + 1e-9;
  const missed: [keyof Score, boolean][] = [
    ["purchases", scored.purchases < targets.minPurchases],
    ["overTarget", over(scored.overTarget, targets.maxOverTarget)],
    ["shed", over(scored.shed, targets.maxShed)],
    ["checkoutsShed", over(scored.checkoutsShed, targets.maxCheckoutsShed)],
    ["fullAfterSeconds", over(scored.fullAfterSeconds, targets.fullWithinSeconds)],
    ["longestBadSpellSeconds", over(scored.longestBadSpellSeconds, targets.recoversWithinSeconds)],
  ];
  return missed.filter(([, isMissed]) => isMissed).map(([figure]) => figure);
}
