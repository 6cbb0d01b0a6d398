// The clock and random numbers of a history. Events run one at a time, so a seed always gives the
// same history.
import { setImmediate as everythingSettled } from "node:timers/promises";
import { seededRandom } from "../../../tools/shared/random.ts";

const START_MS = Date.UTC(2026, 11, 4, 9);

export function createRandom(seed: number) {
  const next = seededRandom(seed);
  const between = (low, high) => low + Math.floor(next() * (high - low + 1));
  return {
    between,
    chance: (odds) => next() < odds,
    pick: (choices) => choices[between(0, choices.length - 1)],
  };
}

export class Time {
  elapsedMs = 0;
  /** Moves every wall clock without running the timers between, as a long idle period would. */
  jumpMs = 0;
  #events = [];

  nowMs = () => START_MS + this.elapsedMs + this.jumpMs;

  /** No other event runs until `action` has ended, so it must not wait for one. */
  after(delayMs, action) {
    const event = { atMs: this.elapsedMs + delayMs, action };
    const earlier = this.#events.findLastIndex(({ atMs }) => atMs <= event.atMs);
    this.#events.splice(earlier + 1, 0, event);
    return () => void (event.action = undefined);
  }

  sleep(delayMs) {
    return new Promise((resolve) => this.after(delayMs, resolve));
  }

  /** False if the limit came first. */
  async runUntil(isDone, limitMs) {
    const endMs = this.elapsedMs + limitMs;
    await everythingSettled();
    while (!isDone()) {
      if ((this.#events[0]?.atMs ?? Infinity) > endMs) return false;
      const { atMs, action } = this.#events.shift();
      if (action === undefined) continue;
      this.elapsedMs = atMs;
      await action();
      await everythingSettled();
    }
    return true;
  }
}

/** One run of a process. Once it is killed, none of its timers fires and no reply reaches it. */
export class ProcessClock {
  isAlive = true;
  stalledUntilMs = 0;
  #time;
  #skewMs;

  constructor(time, skewMs = 0) {
    this.#time = time;
    this.#skewMs = skewMs;
  }

  nowMs = () => this.#time.nowMs() + this.#skewMs;
  after = (delayMs, action) =>
    this.#time.after(delayMs, () => {
      const stalledMs = this.stalledUntilMs - this.#time.elapsedMs;
      if (stalledMs > 0) this.after(stalledMs, action);
      else if (this.isAlive) action();
    });
  sleep = (delayMs) => new Promise((resolve) => this.after(delayMs, resolve));
}

/** A failure that the simulation caused. Any other error fails the history. */
export class Outage extends Error {}
