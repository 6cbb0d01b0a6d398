import type { LiveSettings } from "../../contracts/live-settings.ts";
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
  #settings: LiveSettings | undefined;

  constructor(name: string, callRoom: Exchange, clock: Clock) {
    const send = async (operations: Operation[]): Promise<BatchReply> => {
      const reply = await callRoom(name, operations, this.#settings?.version ?? "none");
      this.#settings = reply.settings ?? this.#settings;
      return reply;
    };
    this.#batcher = new Batcher(send, clock, 0);
    this.#clock = clock;
  }

  async exchange(
    caller: string,
    operations: Operation[],
    heldVersion?: string,
  ): Promise<BatchReply> {
    const nowMs = this.#clock.nowMs();
    this.#pacer.paceFor(caller, nowMs);
    const latest = this.#latest;
    const isCached = operations.length === 0 && latest && nowMs - latest.atMs < SNAPSHOT_FRESH_MS;
    const outcome = isCached ? { answers: [], ...latest } : await this.#batcher.add(operations);
    if (outcome === undefined) throw new Error("the room did not answer");

    const { answers, snapshot } = outcome;
    const answeredAtMs = this.#clock.nowMs();
    if (!isCached) this.#latest = { snapshot, atMs: answeredAtMs };
    const settings = this.#settingsFor(heldVersion, snapshot);
    return { answers, snapshot, settings, paceMs: this.#pacer.paceFor(caller, answeredAtMs) };
  }

  /** Replies may arrive out of order, so settings go out only with a snapshot of their version. */
  #settingsFor(heldVersion: string | undefined, snapshot: Snapshot): LiveSettings | undefined {
    const isWanted = heldVersion !== undefined && heldVersion !== snapshot.settingsVersion;
    const isCurrent = this.#settings?.version === snapshot.settingsVersion;
    return isWanted && isCurrent ? this.#settings : undefined;
  }
}
