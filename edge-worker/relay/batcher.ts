import type { Ask, Outcome, Reply } from "../room/messages.ts";
import { type Clock, within } from "./clock.ts";
import { CALLER_MEMORY_MS } from "./pacer.ts";

/** The pace until the callee has named one: a crowd may be arriving everywhere at once. */
const CAUTIOUS_PACE_MS = 100;
const PACE_AFTER_FAILURE_MS = 500;
const ANSWER_LIMIT_MS = 5000;
/** A batch this overdue has lost the request that was to send it. */
const ABANDONED_AFTER_MS = 2000;
const MAX_ASKS = 20_000;

/** Keeps work going after the request that began it has been answered or cancelled. */
export interface Lifetime {
  waitUntil(work: Promise<unknown>): void;
}

interface Batch {
  asks: Ask[];
  dueAtMs: number;
  reply: Promise<Reply | undefined>;
}

/**
 * Gathers asks into calls that keep to the callee's pace. After a quiet spell an ask goes at once.
 *
 * A failed call is never repeated: an overloaded object must be left alone, and a repeated join
 * would take a second number. Visitors ask again by themselves.
 */
export class Batcher {
  readonly #send: (asks: Ask[]) => Promise<Reply>;
  readonly #clock: Clock;
  readonly #leastPaceMs: number;
  #open: Batch | undefined;
  #sentAtMs = -Infinity;
  #paceMs = CAUTIOUS_PACE_MS;

  constructor(send: (asks: Ask[]) => Promise<Reply>, clock: Clock, leastPaceMs: number) {
    this.#send = send;
    this.#clock = clock;
    this.#leastPaceMs = leastPaceMs;
  }

  /** Resolves to `undefined` when the room cannot be reached. */
  async ask(asks: readonly Ask[], lifetime?: Lifetime): Promise<Outcome | undefined> {
    const nowMs = this.#clock.nowMs();
    let batch = this.#open;
    if (batch === undefined || nowMs > batch.dueAtMs + ABANDONED_AFTER_MS) {
      batch = this.#open = this.#begin(nowMs);
      lifetime?.waitUntil(batch.reply);
    }
    const first = batch.asks.length;
    if (first + asks.length > MAX_ASKS) return undefined;
    for (const ask of asks) batch.asks.push(ask);

    // Each request needs a timer of its own: one that only waits on another's is killed as hung.
    const reply = await within(ANSWER_LIMIT_MS, batch.reply, this.#clock);
    if (reply === undefined) return undefined;
    return { answers: reply.answers.slice(first, first + asks.length), snapshot: reply.snapshot };
  }

  #begin(nowMs: number): Batch {
    if (nowMs - this.#sentAtMs > CALLER_MEMORY_MS) this.#paceMs = CAUTIOUS_PACE_MS;
    const dueAtMs = Math.max(nowMs, this.#sentAtMs + this.#paceMs);
    const asks: Ask[] = [];
    const due = new Promise<void>((resolve) => this.#clock.setTimer(dueAtMs - nowMs, resolve));
    return { asks, dueAtMs, reply: due.then(() => this.#flush(asks)) };
  }

  async #flush(asks: Ask[]): Promise<Reply | undefined> {
    if (this.#open?.asks === asks) this.#open = undefined;
    this.#sentAtMs = this.#clock.nowMs();
    try {
      const reply = await this.#send(asks);
      this.#paceMs = Math.max(this.#leastPaceMs, reply.paceMs);
      return reply;
    } catch {
      this.#paceMs = Math.max(this.#paceMs, PACE_AFTER_FAILURE_MS);
      return undefined;
    }
  }
}
