// Models a fast backend a second at a time. Work past its capacity queues, and then times out.
// Below its capacity, a pool delays requests as queueing theory says, and any other site by a curve.
import { sum, sumOf } from "../../../admitter/index.ts";
import { type Random, seededRandom } from "../../shared/random.ts";
import type { Conditions, Pool, RequestKind, Site } from "../site.ts";
import type { Answers } from "./answers.ts";
import { poisson } from "./noise.ts";
import { medianOfMean, type Queue, type QueueResult } from "./queue.ts";

/** Above this utilisation the latency curve is capped, and further delay comes from the backlog. */
const MAX_CURVE_UTILISATION = 0.95;
const LONGEST_PAUSE_MS = 150;
/** Pauses come in clusters. This is the chance that a second with one is followed by another. */
const PAUSE_REPEAT_CHANCE = 0.4;

/** Quantiles of the work of a request, as multiples of its median, with each one's share. */
const workQuantiles = (workSigma: number): { multiple: number; part: number }[] =>
  Array.from({ length: 41 }, (_, step) => {
    const sigmas = (step - 20) * 0.2;
    const width = 0.2;
    const part = (width * Math.exp(-(sigmas ** 2) / 2)) / Math.sqrt(2 * Math.PI);
    return { multiple: Math.exp(workSigma * sigmas), part };
  });

/** What a request takes in this second, apart from the backlog. */
interface Timing {
  medianMs: (kind: RequestKind) => number;
  fixedMs: number;
  /** The chance of finding every worker busy, and the mean wait of a request that does. */
  waitChance: number;
  meanWaitMs: number;
  delayMs: number;
  workMs: number;
}

function curveTiming({ sharpness }: Site, busy: number, now: Conditions): Timing {
  const capped = Math.min(now.otherJobs + (1 - now.otherJobs) * busy, MAX_CURVE_UTILISATION);
  const delayMs = (now.serviceMs * capped ** sharpness) / (1 - capped);
  const medianMs = (): number => now.serviceMs + delayMs;
  return { medianMs, fixedMs: 0, waitChance: 0, meanWaitMs: 0, delayMs, workMs: now.serviceMs };
}

/** Uses Sakasegawa's approximation for a queue with several servers. */
function poolTiming(site: Site, { cores }: Pool, load: Load, now: Conditions): Timing {
  // A queue that has run for only a second cannot be longer than the noise of a second's arrivals.
  const capped = Math.min(load.units / load.speed, 1 - 1 / Math.sqrt(now.capacity));
  const unitMs = (1000 * cores) / load.speed;
  const waitChance = capped ** (Math.sqrt(2 * (cores + 1)) - 1);
  const residualMs = (unitMs * load.squaredUnits * Math.exp(site.workSigma ** 2)) / 2;
  const meanWaitMs = residualMs / Math.max(1, load.units) / (cores * (1 - capped));
  return {
    medianMs: (kind) => kind.units * unitMs * medianOfMean(site),
    fixedMs: now.serviceMs,
    waitChance,
    meanWaitMs,
    delayMs: waitChance * meanWaitMs,
    workMs: (unitMs * load.units) / Math.max(1, load.requests),
  };
}

/** The speed of this second, and sums over the requests that are in the backend during it. */
interface Load {
  speed: number;
  requests: number;
  units: number;
  squaredUnits: number;
}

export class FluidQueue implements Queue {
  readonly #site: Site;
  readonly #answers: Answers;
  readonly #random: Random;
  /** Pauses have their own numbers, so that they are the same whatever sets the rate. */
  readonly #pauseRandom: Random;
  readonly #workQuantiles: ReturnType<typeof workQuantiles>;
  /** The requests of each kind that are left over from earlier seconds. */
  #queued: number[] = [];
  #backlogUnits = 0;
  #isPausing = false;

  constructor(site: Site, answers: Answers, random: Random) {
    this.#site = site;
    this.#answers = answers;
    this.#workQuantiles = workQuantiles(site.workSigma);
    this.#random = random;
    this.#pauseRandom = seededRandom(2 ** 31 * random());
  }

  #drawPauseMs(): number {
    const { pauses } = this.#site;
    const starts = (pauses * (1 - PAUSE_REPEAT_CHANCE)) / (1 - pauses);
    this.#isPausing =
      pauses > 0 && this.#pauseRandom() < (this.#isPausing ? PAUSE_REPEAT_CHANCE : starts);
    return this.#isPausing ? LONGEST_PAUSE_MS * this.#pauseRandom() : 0;
  }

  #answer(kind: RequestKind, count: number, timing: Timing, backlogMs: number): void {
    const { waitChance, meanWaitMs, fixedMs } = timing;
    const medianMs = timing.medianMs(kind);
    // The counts are rounded with a carry, so that every request gets exactly one answer.
    let carry = this.#random();
    for (const { multiple, part } of this.#workQuantiles) {
      carry += count * part;
      const share = Math.floor(carry);
      carry -= share;
      const waits = this.#random() < waitChance;
      const waitMs = waits ? -meanWaitMs * Math.log(1 - this.#random()) : 0;
      const ms = fixedMs + backlogMs + waitMs + medianMs * multiple;
      this.#answers.add(kind, Math.min(ms, this.#site.timeoutMs), share);
    }
  }

  serve(kinds: RequestKind[], sent: number[], speed: number, conditions: Conditions): QueueResult {
    const { pool, timeoutMs } = this.#site;
    const present = sent.map((count, index) => count + (this.#queued[index] ?? 0));
    const total = (power: number): number =>
      sumOf([...kinds.entries()], ([index, { units }]) => (present[index] ?? 0) * units ** power);
    const load = { speed, requests: sum(present), units: total(1), squaredUnits: total(2) };

    const done = Math.min(load.units, speed);
    const queueLimit = (conditions.capacity * (1 - conditions.otherJobs) * timeoutMs) / 1000;
    const left = Math.min(load.units - done, queueLimit);
    const shareOf = (units: number): number => (units > 0 ? units / load.units : 0);
    const backlogMs = (1000 * (this.#backlogUnits + left)) / 2 / speed;
    const utilisation = done / speed;
    const timing =
      pool === null
        ? curveTiming(this.#site, utilisation, conditions)
        : poolTiming(this.#site, pool, load, conditions);

    const pauseMs = this.#drawPauseMs();
    const timedOutShare = shareOf(load.units - done - left);
    for (const [index, kind] of kinds.entries()) {
      const count = present[index] ?? 0;
      // Those that arrive during a pause wait for half of it, on average.
      const paused = poisson((count * shareOf(done) * pauseMs) / 1000, this.#random);
      this.#answers.add(kind, timing.medianMs(kind) + pauseMs / 2, paused);
      this.#answer(kind, Math.max(0, count * shareOf(done) - paused), timing, backlogMs);
      this.#answers.add(kind, timeoutMs, count * timedOutShare);
    }
    this.#queued = present.map((count) => count * shareOf(left));
    this.#backlogUnits = left;
    return {
      timedOut: load.requests * timedOutShare,
      utilisation,
      backlogUnits: left,
      delayMs: backlogMs + timing.delayMs,
      workMs: timing.workMs,
    };
  }
}
