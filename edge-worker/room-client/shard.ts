import type { BatchReply, Exchange, Operation, Snapshot } from "../room/messages.ts";
import { Pacer } from "../room/pacer.ts";
import { Batcher } from "./batcher.ts";
import type { Clock } from "./clock.ts";

const SNAPSHOT_FRESH_MS = 200;

/**
 * Gathers the calls of many isolates into few calls to the room. It stores nothing and decides
 * nothing, so any isolate may use any shard, and a restart loses only the calls in flight.
 */
export class Shard {
  readonly #batcher: Batcher;
  readonly #clock: Clock;
  readonly #pacer = new Pacer();
  #latest: { snapshot: Snapshot; atMs: number } | undefined;

  constructor(name: string, callRoom: Exchange, clock: Clock) {
    this.#batcher = new Batcher((operations) => callRoom(name, operations), clock, 0);
    this.#clock = clock;
  }

  async exchange(caller: string, operations: Operation[]): Promise<BatchReply> {
    const nowMs = this.#clock.nowMs();
    this.#pacer.paceFor(caller, nowMs);
    const latest = this.#latest;
    const isCached = operations.length === 0 && latest && nowMs - latest.atMs < SNAPSHOT_FRESH_MS;
    const outcome = isCached ? { answers: [], ...latest } : await this.#batcher.add(operations);
    if (outcome === undefined) throw new Error("the room did not answer");

    const { answers, snapshot } = outcome;
    const answeredAtMs = this.#clock.nowMs();
    if (!isCached) this.#latest = { snapshot, atMs: answeredAtMs };
    return { answers, snapshot, paceMs: this.#pacer.paceFor(caller, answeredAtMs) };
  }
}
