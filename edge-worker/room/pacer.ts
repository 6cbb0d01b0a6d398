/** A Durable Object can take about 1,000 calls a second. Callers are paced to a third of that. */
const MS_PER_CALL = 3;
/** A caller is counted as active for one to two times this long after its last call. */
export const CALLER_MEMORY_MS = 5000;

/** Tells each caller how long to wait between calls, so that more callers do not mean more load. */
export class Pacer {
  #callers = new Set<string>();
  #callersBefore = 0;
  #sinceMs = -Infinity;

  paceFor(caller: string, nowMs: number): number {
    const ageMs = nowMs - this.#sinceMs;
    if (ageMs >= CALLER_MEMORY_MS) {
      this.#callersBefore = ageMs < 2 * CALLER_MEMORY_MS ? this.#callers.size : 0;
      this.#callers = new Set();
      this.#sinceMs = nowMs;
    }
    this.#callers.add(caller);
    return MS_PER_CALL * Math.max(this.#callers.size, this.#callersBefore);
  }
}
