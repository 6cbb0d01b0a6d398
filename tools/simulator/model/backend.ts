// A backend whose latency rises with utilisation. Past its capacity work queues, then times out.
import { LATENCY_BUCKETS } from "../../../contracts/messages/filter.ts";
import type { Random } from "../../shared/random.ts";
import { type Conditions, during, type Site } from "../site.ts";
import { normal, poisson } from "./noise.ts";

const TIMEOUT_MS = 1000;
/** Latency is log-normal with this sigma, so the P99 is 2.85 times the median. */
const LATENCY_SIGMA = 0.45;
/** Above this utilisation the latency curve is capped, and further delay comes from the queue. */
const MAX_UTILISATION = 0.95;
const CAPACITY_NOISE = 0.02;
const STALLED_CAPACITY = 0.05;
const LONGEST_PAUSE_MS = 150;
/** Pauses come in clusters. This is the chance that a second with one is followed by another. */
const PAUSE_REPEAT_CHANCE = 0.4;

export interface Served {
  timedOut: number;
  cpu: number;
  capacity: number;
  latency: number[];
}

const bucketOf = (ms: number): number =>
  Math.min(LATENCY_BUCKETS - 1, Math.max(0, Math.ceil(8 * Math.log2(ms))));

/** Quantiles of the service time, as multiples of its median, with each one's share of requests. */
const SERVICE_TIMES = Array.from({ length: 41 }, (_, step) => {
  const [sigmas, width] = [(step - 20) * 0.2, 0.2];
  const part = (width * Math.exp(-(sigmas ** 2) / 2)) / Math.sqrt(2 * Math.PI);
  return { multiple: Math.exp(LATENCY_SIGMA * sigmas), part };
});

export class Backend {
  readonly #site: Site;
  readonly #random: Random;
  #queued = { units: 0, requests: 0 };
  #scaling = { factor: 1, steps: 0, busySeconds: 0 };
  #isPausing = false;

  constructor(site: Site, random: Random) {
    this.#site = site;
    this.#random = random;
  }

  #autoscale(cpu: number): void {
    const rule = this.#site.autoscaling;
    const { factor, steps, busySeconds } = this.#scaling;
    if (rule === null || steps >= rule.steps) return;
    if (busySeconds > 0 || cpu > rule.cpu) this.#scaling.busySeconds += 1;
    if (busySeconds < rule.afterSeconds) return;
    this.#scaling = { factor: factor * rule.step, steps: steps + 1, busySeconds: 0 };
  }

  #histogram(answered: number, timedOut: number, medianMs: number, waitMs: number): number[] {
    const histogram = Array<number>(LATENCY_BUCKETS).fill(0);
    const add = (ms: number, count: number): void => {
      const bucket = bucketOf(Math.min(ms, TIMEOUT_MS));
      histogram[bucket] = (histogram[bucket] ?? 0) + count;
    };
    for (const { multiple, part } of SERVICE_TIMES) {
      add(waitMs + medianMs * multiple, poisson(answered * part, this.#random));
    }
    const { pauses } = this.#site;
    const starts = (pauses * (1 - PAUSE_REPEAT_CHANCE)) / (1 - pauses);
    this.#isPausing =
      pauses > 0 && this.#random() < (this.#isPausing ? PAUSE_REPEAT_CHANCE : starts);
    if (this.#isPausing) {
      // Those that arrive during a pause wait for half of it, on average.
      const pauseMs = LONGEST_PAUSE_MS * this.#random();
      add(medianMs + pauseMs / 2, Math.round((answered * pauseMs) / 1000));
    }
    add(TIMEOUT_MS, timedOut);
    return histogram;
  }

  serve(requests: number, units: number, second: number, conditions: Conditions): Served {
    const { sharpness, overloadSlowdown, cpuAtCapacity, stalls } = this.#site;
    const { otherJobs, serviceMs } = conditions;
    const capacity = conditions.capacity * this.#scaling.factor;
    const free = capacity * (1 - otherJobs);
    const queueLimit = (free * TIMEOUT_MS) / 1000;
    const before = this.#queued;
    const slowdown = 1 + (overloadSlowdown - 1) * Math.min(1, before.units / queueLimit);
    const stall = stalls.some((interval) => during(second, interval)) ? STALLED_CAPACITY : 1;
    const speed = (free * stall * (1 + CAPACITY_NOISE * normal(this.#random))) / slowdown;

    const work = { units: before.units + units, requests: before.requests + requests };
    const done = Math.min(work.units, speed);
    const left = Math.min(work.units - done, queueLimit);
    const requestsIn = (part: number): number =>
      part > 0 ? (work.requests * part) / work.units : 0;
    this.#queued = { units: left, requests: requestsIn(left) };
    const timedOut = requestsIn(work.units - done - left);

    const utilisation = otherJobs + ((1 - otherJobs) * done) / speed;
    const busy = Math.min(utilisation, MAX_UTILISATION);
    const medianMs = serviceMs * (1 + busy ** sharpness / (1 - busy));
    const waitMs = (1000 * (before.units + left)) / 2 / speed;
    const cpu = utilisation * cpuAtCapacity * stall;
    this.#autoscale(cpu);
    const latency = this.#histogram(requestsIn(done), timedOut, medianMs, waitMs);
    return { timedOut, cpu, capacity, latency };
  }
}
