// Decides when a condition has really changed. It must hold for a while before it is raised, and be
// gone for a while before it is cleared. One that comes back soon must then be gone for longer.
import type { Condition, Message } from "./conditions.ts";

const CLEAR_AFTER_MS = 10_000;
const MAX_CLEAR_AFTER_MS = 600_000;
/** A condition that returns within this time of being cleared is flapping. */
const FLAPPING_MS = 600_000;
const FLAPPING_FACTOR = 4;

export interface Announced {
  isRaised: boolean;
  atMs: number;
  clearAfterMs: number;
}

export class Transitions {
  /** What was last announced of each condition. The caller stores it across restarts. */
  readonly #announced: Record<string, Announced>;
  /** Since when each condition has differed from what was announced. */
  readonly #differsSinceMs = new Map<string, number>();

  constructor(announced: Record<string, Announced>) {
    this.#announced = announced;
  }

  #messageOf(condition: Condition, nowMs: number): Message | undefined {
    const { key, isTrue } = condition;
    const last = this.#announced[key] ?? { isRaised: false, atMs: -Infinity, clearAfterMs: 0 };
    if (isTrue === undefined || isTrue === last.isRaised) {
      this.#differsSinceMs.delete(key);
      return undefined;
    }
    // The minimum keeps a clock that was set back from holding up the alert.
    const sinceMs = Math.min(nowMs, this.#differsSinceMs.get(key) ?? nowMs);
    this.#differsSinceMs.set(key, sinceMs);
    if (nowMs - sinceMs < (isTrue ? condition.afterMs : last.clearAfterMs)) return undefined;

    this.#differsSinceMs.delete(key);
    if (!isTrue) {
      this.#announced[key] = { ...last, isRaised: false, atMs: nowMs };
      return condition.cleared;
    }
    const isFlapping = nowMs - last.atMs < FLAPPING_MS;
    const longerMs = Math.min(MAX_CLEAR_AFTER_MS, last.clearAfterMs * FLAPPING_FACTOR);
    const clearAfterMs = isFlapping ? longerMs : CLEAR_AFTER_MS;
    this.#announced[key] = { isRaised: true, atMs: nowMs, clearAfterMs };
    return condition.raised;
  }

  /** Returns the messages that are due. A condition that has left the config is forgotten. */
  advance(conditions: Condition[], nowMs: number): (Message & { key: string })[] {
    const keys = new Set(conditions.map(({ key }) => key));
    for (const key of [...Object.keys(this.#announced), ...this.#differsSinceMs.keys()]) {
      if (keys.has(key)) continue;
      delete this.#announced[key];
      this.#differsSinceMs.delete(key);
    }
    return conditions.flatMap((condition) => {
      const message = this.#messageOf(condition, nowMs);
      return message === undefined ? [] : [{ ...message, key: condition.key }];
    });
  }
}
