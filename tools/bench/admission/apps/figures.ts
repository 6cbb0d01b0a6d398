// The figures of a stretch of a run. docs/reference/performance/admission.md defines each.
import { mean, sumOf } from "../../../../admitter/index.ts";
import { percentile } from "../../../shared/statistics.ts";
import type { CrowdSecond } from "./crowd.ts";

export const LOWEST_SHARE = 0.65;
const HIGHEST_SHARE = 0.85;
export const P99_LIMIT_MS = 1000;
const WINDOW_SECONDS = 20;

type Seconds = readonly Omit<CrowdSecond, "status">[];

export const percent = (ratio: number): string => `${(100 * ratio).toFixed(1)}%`;

export function purchaseShare(seconds: Seconds, capacity: number): number {
  return mean(seconds.map(({ purchases }) => purchases)) / capacity;
}

export function isOnTarget(share: number): boolean {
  return share >= LOWEST_SHARE && share <= HIGHEST_SHARE;
}

export function losses(seconds: Seconds): { lost: number; admitted: number } {
  return { lost: sumOf(seconds, (it) => it.lost), admitted: sumOf(seconds, (it) => it.admitted) };
}

/** An answer that failed is left out: shedding is quick, and would flatter the figure. */
export function p99Ms(seconds: Seconds): number {
  const times = seconds.flatMap(({ answers }) =>
    answers.filter(({ hasFailed }) => !hasFailed).map(({ ms }) => ms),
  );
  return percentile(times, 99);
}

/** `spread` is the furthest that the allowed rate was from its mean, as a share of the mean. */
export function rateRange(seconds: Seconds): { lowest: number; highest: number; spread: number } {
  const rates = seconds.map(({ rate }) => rate);
  const [lowest, highest, middle] = [Math.min(...rates), Math.max(...rates), mean(rates)];
  return { lowest, highest, spread: Math.max(highest - middle, middle - lowest) / middle };
}

/**
 * Seconds until the middle of the first window that `isGood` accepts, or Infinity. The run from that
 * window on must be good too, taken as a whole, so that an early burst does not count.
 */
export function secondsUntil(seconds: Seconds, isGood: (window: Seconds) => boolean): number {
  for (let start = 0; start + WINDOW_SECONDS <= seconds.length; start++) {
    const rest = seconds.slice(start);
    if (isGood(rest.slice(0, WINDOW_SECONDS)) && isGood(rest)) return start + WINDOW_SECONDS / 2;
  }
  return Infinity;
}
