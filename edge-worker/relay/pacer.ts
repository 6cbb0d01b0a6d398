/** A Durable Object takes about 1,000 calls a second. Each of ours asks for a third of that. */
const MS_PER_CALL = 3;
/** A caller counts for one to two of these after its last call. */
export const CALLER_MEMORY_MS = 5000;

/** Shares an object's calls among its callers, so its load is the same however many they are. */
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
