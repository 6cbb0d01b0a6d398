import type { Lifetime } from "../relay/batcher.ts";
import { within } from "../relay/clock.ts";
import type { RoomLink } from "../relay/room-link.ts";
import type { Updates } from "./updates.ts";

const LEAST_TICK_MS = 100;
/** A watcher that has been silent this long is stuck or cancelled, and is replaced. */
const WATCHER_GONE_MS = 2500;
/** Shorter than a connection's lease. A stream with no timer of its own is killed as hung. */
const LONGEST_SLEEP_MS = 8000;

/**
 * One of an isolate's streams watches the room, and wakes those that are due an update.
 * Waking every stream every second would cost more than all their updates.
 */
export class Watch {
  readonly #link: RoomLink;
  readonly #sleepers = new Map<Updates, () => void>();
  #watcher: Updates | undefined;
  #watchedAtMs = -Infinity;

  constructor(link: RoomLink) {
    this.#link = link;
  }

  /** Resolves when the stream may be due an update. */
  async wait(stream: Updates, lifetime: Lifetime): Promise<void> {
    if (this.#watcher !== stream && Date.now() - this.#watchedAtMs < WATCHER_GONE_MS) {
      const woken = new Promise<void>((wake) => this.#sleepers.set(stream, wake));
      await within(LONGEST_SLEEP_MS, woken);
      this.#sleepers.delete(stream);
      return;
    }
    const link = this.#link;
    this.#watcher = stream;
    this.#watchedAtMs = Date.now();
    await scheduler.wait(Math.max(LEAST_TICK_MS, link.freshForMs));
    const snapshot = link.freshForMs > 0 ? link.latest : await link.refresh(lifetime);
    if (snapshot === undefined) return;
    const nowMs = Date.now();
    for (const [sleeper, wake] of this.#sleepers) {
      if (!sleeper.isDue(snapshot, nowMs)) continue;
      this.#sleepers.delete(sleeper);
      wake();
    }
  }

  /** A watcher that leaves wakes a successor. */
  leave(stream: Updates): void {
    if (this.#watcher !== stream) return;
    this.#watchedAtMs = -Infinity;
    this.#sleepers.values().next().value?.();
  }
}
