import { AGING_EVERY_MS, AGINGS_TO_ABSENCE } from "./presence.ts";

/** Longer than the slowest poll, and shorter than the silence that makes a place absent. */
const SILENCE_MS = 40_000;
/** After a silence, this is how long visitors have to be heard from again. */
const RECOVERY_MS = 15_000;

/**
 * Tells whether the cursor may skip absent places. When the room hears from nobody at all, either
 * everyone has left or nobody can reach it. In the second case skipping would call the whole line
 * at once and lose its order, so the room does not skip during a silence or just after one.
 */
export class OutageGuard {
  #clockMs = 0;
  #heardAtMs = 0;
  #skipsFromMs = 0;

  advance(elapsedMs: number): void {
    this.#clockMs += elapsedMs;
  }

  noteVisitor(): void {
    if (this.#isSilent) this.#holdFor(RECOVERY_MS);
    this.#heardAtMs = this.#clockMs;
  }

  /** During a deploy, an older Worker answers polls without reporting them. */
  noteOlderWorker(): void {
    this.#holdFor(AGINGS_TO_ABSENCE * AGING_EVERY_MS);
  }

  /** Zero while absent places may be skipped. */
  get secondsUntilSkipping(): number {
    return Math.max(this.#isSilent ? RECOVERY_MS : 0, this.#skipsFromMs - this.#clockMs) / 1000;
  }

  get #isSilent(): boolean {
    return this.#clockMs - this.#heardAtMs > SILENCE_MS;
  }

  #holdFor(durationMs: number): void {
    this.#skipsFromMs = Math.max(this.#skipsFromMs, this.#clockMs + durationMs);
  }
}
