// Plans when each visitor arrives and what they do. The same seed always gives the same plan.
import { type Random, seededRandom } from "../shared/random.ts";

export interface Phase {
  seconds: number;
  visitorsPerSecond: number;
}

export interface LoadProfile {
  seed: number;
  phases: Phase[];
  /** The rate of core payments, which are sent for the whole run. */
  corePerSecond: number;
  /** Pages seen before the checkout. */
  pages: number;
  /** The mean time from the first page to the checkout. */
  visitMs: number;
  /** The share of those who take a ticket and never come back. */
  noShowShare?: number;
  /** Everyone after this many is a no-show, as in a line so long that joining it is hopeless. */
  maxWaitingVisitors?: number;
}

export interface Purchase {
  userId: string;
  amount: number;
}

export interface VisitPlan extends Purchase {
  /** The first visitor to arrive is 1. */
  number: number;
  atMs: number;
  /** The pause after each page. */
  pausesMs: number[];
  isNoShow: boolean;
}

/** Arrival times of a Poisson process, at each phase's rate. */
export function* arrivalTimesMs(phases: readonly Phase[], random: Random): Generator<number> {
  let startMs = 0;
  for (const { seconds, visitorsPerSecond } of phases) {
    const endMs = startMs + seconds * 1000;
    const gapMs = (): number => (-Math.log(1 - random()) * 1000) / visitorsPerSecond;
    for (let atMs = startMs + gapMs(); atMs < endMs; atMs += gapMs()) yield atMs;
    startMs = endMs;
  }
}

/** A log-uniform amount from ¥500 to ¥20,000, so most purchases are small. */
export function purchaseAmount(random: Random): number {
  return Math.round(50 * 40 ** random()) * 10;
}

/** Each visitor pauses for between half and one and a half times each of `meanPausesMs`. */
export function* planVisits(profile: LoadProfile, meanPausesMs: number[]): Generator<VisitPlan> {
  const { seed, noShowShare = 0, maxWaitingVisitors = Infinity } = profile;
  const random = seededRandom(seed);
  let number = 0;
  for (const atMs of arrivalTimesMs(profile.phases, random)) {
    number += 1;
    yield {
      number,
      atMs,
      userId: `visitor-${seed}-${number}`,
      amount: purchaseAmount(random),
      pausesMs: meanPausesMs.map((meanMs) => meanMs * (0.5 + random())),
      isNoShow: random() < noShowShare || number > maxWaitingVisitors,
    };
  }
}
