// The backend of a site. It works out the speed of each second, and one of two models of the queue
// serves the requests at that speed.
import type { Random } from "../../shared/random.ts";
import { CALM_SECONDS, type Conditions, during, type RequestKind, type Site } from "../site.ts";
import { Answers } from "./answers.ts";
import { FluidQueue } from "./fluid-queue.ts";
import { normal } from "./noise.ts";
import type { Queue, QueueResult } from "./queue.ts";
import { RequestQueue } from "./request-queue.ts";

/** A pool of up to this capacity is simulated request by request. A faster one would take too long. */
const MAX_EXACT_CAPACITY = 400;
const CAPACITY_NOISE = 0.02;
const STALLED_CAPACITY = 0.05;

export interface Served extends QueueResult {
  cpu: number;
  capacity: number;
  /** A histogram for each route. */
  latency: Map<string, number[]>;
}

export class Backend {
  readonly #site: Site;
  readonly #random: Random;
  readonly #answers = new Answers();
  readonly #queue: Queue;
  #scaling = { factor: 1, steps: 0, busySeconds: 0 };
  #waitMs = 0;

  constructor(site: Site, random: Random) {
    this.#site = site;
    this.#random = random;
    this.#queue =
      site.pool !== null && site.capacity <= MAX_EXACT_CAPACITY
        ? new RequestQueue(site, site.pool, this.#answers, random)
        : new FluidQueue(site, this.#answers, random);
  }

  #autoscale(cpu: number): void {
    const rule = this.#site.autoscaling;
    const { factor, steps, busySeconds } = this.#scaling;
    if (rule === null || steps >= rule.steps) return;
    if (busySeconds > 0 || cpu > rule.cpu) this.#scaling.busySeconds += 1;
    if (busySeconds < rule.afterSeconds) return;
    this.#scaling = { factor: factor * rule.step, steps: steps + 1, busySeconds: 0 };
  }

  /** How many times slower than usual the backend works, from cold caches and from overload. */
  #slowdown(second: number): number {
    const { coldCaches, overloadSlowdown } = this.#site;
    const coldness = Math.exp(-(second + CALM_SECONDS) / coldCaches.seconds);
    const overload = Math.min(1, this.#waitMs / 1000);
    return (1 + (coldCaches.slowdown - 1) * coldness) * (1 + (overloadSlowdown - 1) * overload);
  }

  /** `sent` is the number of requests of each kind. */
  serve(kinds: RequestKind[], sent: number[], second: number, conditions: Conditions): Served {
    const { cpuAtCapacity, stalls } = this.#site;
    const { otherJobs } = conditions;
    const capacity = conditions.capacity * this.#scaling.factor;
    const stall = stalls.some((interval) => during(second, interval)) ? STALLED_CAPACITY : 1;
    const noise = 1 + CAPACITY_NOISE * normal(this.#random);
    const speed = (capacity * (1 - otherJobs) * stall * noise) / this.#slowdown(second);

    const result = this.#queue.serve(kinds, sent, speed, conditions);
    this.#waitMs = result.backlogUnits / ((capacity * (1 - otherJobs)) / 1000);
    const cpu = (otherJobs + (1 - otherJobs) * result.utilisation) * cpuAtCapacity * stall;
    this.#autoscale(cpu);
    return { ...result, cpu, capacity, latency: this.#answers.endSecond() };
  }
}
