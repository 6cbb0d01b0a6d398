import type { BatchReply, BatchResult, Operation } from "../room/messages.ts";
import { CALLER_MEMORY_MS } from "../room/pacer.ts";
import { type Clock, withTimeout } from "./clock.ts";

/** The time between calls until the callee names one. It is slow, as a surge may be starting. */
const INITIAL_PACE_MS = 100;
const PACE_AFTER_FAILURE_MS = 500;
const TIMEOUT_MS = 5000;
/** If a batch is this overdue, the request whose timer was to send it has been cancelled. */
const ABANDONED_AFTER_MS = 2000;
const MAX_OPERATIONS = 20_000;

/** Keeps work going after the request that began it has been answered or cancelled. */
export interface Background {
  waitUntil(work: Promise<unknown>): void;
}

interface Batch {
  operations: Operation[];
  dueAtMs: number;
  reply: Promise<BatchReply | undefined>;
}

/**
 * Gathers operations into batches, and leaves as much time between calls as the callee asks for.
 * After a quiet spell, an operation is sent at once.
 *
 * A failed call is never retried: an overloaded object must be left alone, and a repeated join
 * would take a second number. Visitors retry by themselves.
 */
export class Batcher {
  readonly #send: (operations: Operation[]) => Promise<BatchReply>;
  readonly #clock: Clock;
  readonly #minPaceMs: number;
  #open: Batch | undefined;
  #sentAtMs = -Infinity;
  #paceMs = INITIAL_PACE_MS;

  constructor(
    send: (operations: Operation[]) => Promise<BatchReply>,
    clock: Clock,
    minPaceMs: number,
  ) {
    this.#send = send;
    this.#clock = clock;
    this.#minPaceMs = minPaceMs;
  }

  /** Resolves to `undefined` when the room cannot be reached. */
  async add(
    operations: readonly Operation[],
    background?: Background,
  ): Promise<BatchResult | undefined> {
    const nowMs = this.#clock.nowMs();
    let batch = this.#open;
    if (batch === undefined || nowMs > batch.dueAtMs + ABANDONED_AFTER_MS) {
      batch = this.#open = this.#begin(nowMs);
      background?.waitUntil(batch.reply);
    }
    const first = batch.operations.length;
    if (first + operations.length > MAX_OPERATIONS) return undefined;
    for (const operation of operations) batch.operations.push(operation);

    // Each request needs its own timer, because workerd cancels one that only waits on another's.
    const reply = await withTimeout(TIMEOUT_MS, batch.reply, this.#clock);
    if (reply === undefined) return undefined;
    return {
      answers: reply.answers.slice(first, first + operations.length),
      snapshot: reply.snapshot,
    };
  }

  #begin(nowMs: number): Batch {
    if (nowMs - this.#sentAtMs > CALLER_MEMORY_MS) this.#paceMs = INITIAL_PACE_MS;
    const dueAtMs = Math.max(nowMs, this.#sentAtMs + this.#paceMs);
    const operations: Operation[] = [];
    const due = new Promise<void>((resolve) => this.#clock.setTimer(dueAtMs - nowMs, resolve));
    return { operations, dueAtMs, reply: due.then(() => this.#flush(operations)) };
  }

  async #flush(operations: Operation[]): Promise<BatchReply | undefined> {
    if (this.#open?.operations === operations) this.#open = undefined;
    this.#sentAtMs = this.#clock.nowMs();
    try {
      const reply = await this.#send(operations);
      this.#paceMs = Math.max(this.#minPaceMs, reply.paceMs);
      return reply;
    } catch {
      this.#paceMs = Math.max(this.#paceMs, PACE_AFTER_FAILURE_MS);
      return undefined;
    }
  }
}
