import type { Answer, Ask, Reply, Snapshot } from "../room/messages.ts";
import { Batcher, type Lifetime } from "./batcher.ts";
import type { Clock } from "./clock.ts";

const SNAPSHOT_FRESH_MS = 1000;
/** One busy isolate gathers for this long, even when its shard could take more calls. */
const LEAST_PACE_MS = 20;

export interface LinkOptions {
  shards: number;
  callShard: (shard: number, caller: string, asks: Ask[]) => Promise<Reply>;
  clock: Clock;
  random: () => number;
}

/** An isolate's way to one room: batched asks through a shard, and the newest snapshot. */
export class RoomLink {
  readonly #batcher: Batcher;
  readonly #clock: Clock;
  #latest: Snapshot | undefined;
  #heardAtMs = -Infinity;
  #failedAtMs = -Infinity;
  #refreshingSinceMs = -Infinity;

  constructor({ shards, callShard, clock, random }: LinkOptions) {
    const caller = random().toString(36);
    const anyShard = (): number => Math.floor(random() * shards);
    let shard = anyShard();
    const send = async (asks: Ask[]): Promise<Reply> => {
      const used = shard;
      try {
        const reply = await callShard(used, caller, asks);
        this.learn(reply.snapshot);
        return reply;
      } catch (error) {
        if (shard === used) shard = anyShard();
        this.#failedAtMs = clock.nowMs();
        throw error;
      }
    };
    this.#batcher = new Batcher(send, clock, LEAST_PACE_MS);
    this.#clock = clock;
  }

  /** The newest snapshot that was heard, however old. */
  get latest(): Snapshot | undefined {
    return this.#latest;
  }

  /** How long until the room should be asked for another snapshot. */
  get freshForMs(): number {
    return Math.max(this.#heardAtMs, this.#failedAtMs) + SNAPSHOT_FRESH_MS - this.#clock.nowMs();
  }

  /** Replies may overtake each other. The line must never seem to move backwards. */
  learn(snapshot: Snapshot): void {
    if (this.#latest === undefined || snapshot.atMs >= this.#latest.atMs) this.#latest = snapshot;
    this.#heardAtMs = this.#clock.nowMs();
  }

  /** Resolves to `undefined` when the room cannot be reached. */
  async ask(ask: Ask, lifetime?: Lifetime): Promise<Answer | undefined> {
    const outcome = await this.#batcher.ask([ask], lifetime);
    return outcome?.answers[0];
  }

  /** At most a second old, unless the room cannot be reached. */
  async snapshot(lifetime?: Lifetime): Promise<Snapshot | undefined> {
    if (this.freshForMs > 0) return this.#latest;
    // While one request fetches the next snapshot, the others may use one that has just gone stale.
    const nowMs = this.#clock.nowMs();
    const isUnderWay = nowMs - this.#refreshingSinceMs < SNAPSHOT_FRESH_MS;
    if (isUnderWay && this.freshForMs > -SNAPSHOT_FRESH_MS) return this.#latest;
    return this.refresh(lifetime);
  }

  /** Asks for a snapshot now. */
  async refresh(lifetime?: Lifetime): Promise<Snapshot | undefined> {
    this.#refreshingSinceMs = this.#clock.nowMs();
    const outcome = await this.#batcher.ask([], lifetime);
    if (outcome === undefined) this.#failedAtMs = this.#clock.nowMs();
    return this.#latest;
  }
}
