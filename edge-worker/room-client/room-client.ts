import type { LiveSettings } from "../../contracts/live-settings.ts";
import type {
  BatchReply,
  JoinResult,
  Newcomer,
  Operation,
  OperationResult,
  RoomUpdate,
  Snapshot,
  Ticket,
} from "../room/messages.ts";
import { type Background, Batcher } from "./batcher.ts";
import type { Clock } from "./clock.ts";
import { Sightings } from "./sightings.ts";

const SNAPSHOT_FRESH_MS = 1000;
/** A busy isolate collects operations for this long, even when its shard could take more calls. */
const MIN_PACE_MS = 20;
/** Sightings travel with the next call. If there is none for this long, one is made for them. */
const SIGHTINGS_DUE_MS = 1500;

export interface RoomClientOptions {
  shards: number;
  callShard: (shard: number, caller: string, operations: Operation[]) => Promise<BatchReply>;
  onSettings?: (settings: LiveSettings) => void;
  clock: Clock;
  random: () => number;
}

/** An isolate's client for one room. It sends batches through a shard, and caches the snapshot. */
export class RoomClient {
  readonly #batcher: Batcher;
  readonly #clock: Clock;
  readonly #onSettings: RoomClientOptions["onSettings"];
  readonly #sightings = new Sightings();
  #callsMade = 0;
  #latest: Snapshot | undefined;
  #receivedAtMs = -Infinity;
  #failedAtMs = -Infinity;
  #refreshingSinceMs = -Infinity;

  constructor({ shards, callShard, onSettings, clock, random }: RoomClientOptions) {
    const caller = random().toString(36);
    const anyShard = (): number => Math.floor(random() * shards);
    let shard = anyShard();
    const send = async (operations: Operation[]): Promise<BatchReply> => {
      const used = shard;
      this.#callsMade += 1;
      try {
        const reply = await callShard(used, caller, [...operations, ...this.#sightings.take()]);
        this.update(reply);
        return reply;
      } catch (error) {
        if (shard === used) shard = anyShard();
        this.#failedAtMs = clock.nowMs();
        throw error;
      }
    };
    this.#batcher = new Batcher(send, clock, MIN_PACE_MS);
    this.#clock = clock;
    this.#onSettings = onSettings;
  }

  /** The newest snapshot that has been received, however old it is. */
  get latest(): Snapshot | undefined {
    return this.#latest;
  }

  /** How long until the room should be asked for another snapshot. */
  get freshForMs(): number {
    return Math.max(this.#receivedAtMs, this.#failedAtMs) + SNAPSHOT_FRESH_MS - this.#clock.nowMs();
  }

  /** Replies may arrive out of order. An older snapshot is ignored, so positions never go back. */
  update({ snapshot, settings }: RoomUpdate): void {
    this.#receivedAtMs = this.#clock.nowMs();
    if (this.#latest !== undefined && snapshot.atMs < this.#latest.atMs) return;
    this.#latest = snapshot;
    if (settings !== undefined) this.#onSettings?.(settings);
  }

  /** Resolves to `undefined` when the room cannot be reached. */
  async send(operation: Operation, background?: Background): Promise<OperationResult | undefined> {
    const outcome = await this.#batcher.add([operation], background);
    return outcome?.answers[0] as OperationResult | undefined;
  }

  /** Resolves to `undefined` when the room cannot be reached. */
  async join(newcomer: Newcomer, background?: Background): Promise<JoinResult | undefined> {
    const { address, invitee } = newcomer;
    const operation: Operation = { kind: "join", wantsTicket: true, address, invitee };
    const outcome = await this.#batcher.add([operation], background);
    return outcome?.answers[0] as JoinResult | undefined;
  }

  /** Tells the room, within 2 s and without making anyone wait, that the ticket's holder is there. */
  noteSeen(ticket: Ticket, background?: Background): void {
    const isFirst = this.#sightings.isEmpty;
    this.#sightings.add(ticket);
    if (!isFirst) return;
    const sent = this.#sendSightingsWhenDue(background);
    background?.waitUntil(sent);
  }

  /** A snapshot that is about a second old at most, unless the room cannot be reached. */
  async snapshot(background?: Background): Promise<Snapshot | undefined> {
    if (this.freshForMs > 0) return this.#latest;
    // While one request fetches the next snapshot, the others may use one that has just gone stale.
    const nowMs = this.#clock.nowMs();
    const isUnderWay = nowMs - this.#refreshingSinceMs < SNAPSHOT_FRESH_MS;
    if (isUnderWay && this.freshForMs > -SNAPSHOT_FRESH_MS) return this.#latest;
    return this.refresh(background);
  }

  /** Asks for a snapshot now. */
  async refresh(background?: Background): Promise<Snapshot | undefined> {
    this.#refreshingSinceMs = this.#clock.nowMs();
    const outcome = await this.#batcher.add([], background);
    if (outcome === undefined) this.#failedAtMs = this.#clock.nowMs();
    return this.#latest;
  }

  async #sendSightingsWhenDue(background?: Background): Promise<void> {
    const callsBefore = this.#callsMade;
    await new Promise<void>((resolve) => this.#clock.setTimer(SIGHTINGS_DUE_MS, resolve));
    if (this.#callsMade === callsBefore) await this.refresh(background);
  }
}
