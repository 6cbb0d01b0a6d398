import type { Background } from "../room-client/batcher.ts";
import { withTimeout } from "../room-client/clock.ts";
import type { RoomClient } from "../room-client/room-client.ts";
import type { Subscription } from "./subscription.ts";

const MIN_TICK_MS = 100;
/** A poller that has not polled for this long is stuck or cancelled, and is replaced. */
const POLLER_GONE_MS = 2500;
/** A stream wakes this often to renew its lease. Without a timer, workerd would cancel it. */
const LONGEST_SLEEP_MS = 8000;

/**
 * Lets one of an isolate's streams poll the room, and wake the others when they are due an update.
 * Waking every stream every second would cost more than all their updates.
 */
class StreamScheduler {
  readonly #client: RoomClient;
  readonly #sleepers = new Map<Subscription, () => void>();
  #poller: Subscription | undefined;
  #polledAtMs = -Infinity;

  constructor(client: RoomClient) {
    this.#client = client;
  }

  /** Resolves when the stream may be due an update. */
  async wait(stream: Subscription, background: Background, limitMs = Infinity): Promise<void> {
    if (this.#poller !== stream && Date.now() - this.#polledAtMs < POLLER_GONE_MS) {
      const woken = new Promise<void>((wake) => this.#sleepers.set(stream, wake));
      await withTimeout(Math.min(limitMs, LONGEST_SLEEP_MS), woken);
      this.#sleepers.delete(stream);
      return;
    }
    const client = this.#client;
    this.#poller = stream;
    this.#polledAtMs = Date.now();
    await scheduler.wait(Math.max(MIN_TICK_MS, client.freshForMs));
    const snapshot = client.freshForMs > 0 ? client.latest : await client.refresh(background);
    if (snapshot === undefined) return;
    const nowMs = Date.now();
    for (const [sleeper, wake] of this.#sleepers) {
      if (!sleeper.isDue(snapshot, nowMs)) continue;
      this.#sleepers.delete(sleeper);
      wake();
    }
  }

  /** If the polling stream ends, another one is woken to take over. That one may be ending too. */
  leave(stream: Subscription): void {
    if (this.#poller === stream) this.#polledAtMs = -Infinity;
    if (this.#polledAtMs === -Infinity) this.#sleepers.values().next().value?.();
  }
}

const schedulers = new WeakMap<RoomClient, StreamScheduler>();

export function schedulerOf(client: RoomClient): StreamScheduler {
  const streams = schedulers.get(client) ?? new StreamScheduler(client);
  schedulers.set(client, streams);
  return streams;
}
