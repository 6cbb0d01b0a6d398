// Simulates a pool request by request. Requests wait in order for a worker, and the busy workers
// share the cores equally.
import type { Random } from "../../shared/random.ts";
import type { Conditions, Pool, RequestKind, Site } from "../site.ts";
import type { Answers } from "./answers.ts";
import { normal } from "./noise.ts";
import { medianOfMean, type Queue, type QueueResult } from "./queue.ts";

interface Request {
  kind: RequestKind;
  arrivesAtMs: number;
  units: number;
  /** The value of `#progress` at which its work is done. */
  doneAt: number;
}

export class RequestQueue implements Queue {
  readonly #site: Site;
  readonly #pool: Pool;
  readonly #answers: Answers;
  readonly #random: Random;
  readonly #waiting: Request[] = [];
  /** The one that will finish first is last. */
  readonly #running: Request[] = [];
  #nowMs = 0;
  /** The units of work that a request would have received if it had been running from the start. */
  #progress = 0;

  constructor(site: Site, pool: Pool, answers: Answers, random: Random) {
    this.#site = site;
    this.#pool = pool;
    this.#answers = answers;
    this.#random = random;
  }

  #arrivals(kinds: RequestKind[], sent: number[]): Request[] {
    const arrivals: Request[] = [];
    for (const [index, kind] of kinds.entries()) {
      for (let count = 0; count < (sent[index] ?? 0); count++) {
        const workFactor = Math.exp(this.#site.workSigma * normal(this.#random));
        const units = kind.units * medianOfMean(this.#site) * workFactor;
        arrivals.push({ kind, arrivesAtMs: this.#nowMs + 1000 * this.#random(), units, doneAt: 0 });
      }
    }
    return arrivals.toSorted((a, b) => a.arrivesAtMs - b.arrivesAtMs);
  }

  #startWaiting(result: QueueResult): void {
    while (this.#running.length < this.#pool.workers) {
      const request = this.#waiting.shift();
      if (request === undefined) return;
      if (this.#nowMs - request.arrivesAtMs > this.#site.timeoutMs) {
        this.#answers.add(request.kind, this.#site.timeoutMs, 1);
        result.timedOut += 1;
        continue;
      }
      request.doneAt = this.#progress + request.units;
      const later = this.#running.findLastIndex(({ doneAt }) => doneAt > request.doneAt);
      this.#running.splice(later + 1, 0, request);
    }
  }

  serve(kinds: RequestKind[], sent: number[], speed: number, conditions: Conditions): QueueResult {
    const { cores } = this.#pool;
    const result = { timedOut: 0, utilisation: 0, backlogUnits: 0, delayMs: 0, workMs: 0 };
    let answered = 0;

    const workUntil = (untilMs: number): void => {
      for (let next = this.#running.at(-1); next !== undefined; next = this.#running.at(-1)) {
        const unitsPerMs = speed / 1000 / Math.max(cores, this.#running.length);
        const neededMs = (next.doneAt - this.#progress) / unitsPerMs;
        const stepMs = Math.min(neededMs, untilMs - this.#nowMs);
        result.utilisation += (stepMs / 1000) * Math.min(1, this.#running.length / cores);
        this.#nowMs += stepMs;
        this.#progress += stepMs * unitsPerMs;
        if (stepMs < neededMs) break;
        this.#running.pop();
        const tookMs = this.#nowMs - next.arrivesAtMs;
        const workMs = (1000 * next.units * cores) / conditions.capacity;
        this.#answers.add(next.kind, conditions.serviceMs + tookMs, 1);
        answered += 1;
        result.workMs += workMs;
        result.delayMs += tookMs - workMs;
        this.#startWaiting(result);
      }
      this.#nowMs = untilMs;
    };

    const endMs = this.#nowMs + 1000;
    for (const request of this.#arrivals(kinds, sent)) {
      workUntil(request.arrivesAtMs);
      this.#waiting.push(request);
      this.#startWaiting(result);
    }
    workUntil(endMs);
    for (const { units } of this.#waiting) result.backlogUnits += units;
    result.workMs /= Math.max(1, answered);
    result.delayMs /= Math.max(1, answered);
    return result;
  }
}
