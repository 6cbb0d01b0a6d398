// Publishes the journal in order, at least once. Nothing else waits for it.
import type { SqlStore } from "../books/transaction.ts";
import { eventsAfter, type LedgerEvent } from "./feed.ts";

// Keeps a request under a broker's usual limit of 1 MB, even with the longest ids.
const EVENTS_AT_ONCE = 500;
/** One ledger publishes at a time. That only saves duplicates, so a lapsed lease does no harm. */
const LEASE_MS = 5000;

export interface Publisher {
  /** Resolves once the broker has them all. */
  publish(events: LedgerEvent[]): Promise<void>;
  close(): Promise<void>;
}

export class EventRelay {
  readonly #store: SqlStore;
  readonly #publisher: Publisher;
  readonly #holder: string;

  constructor(store: SqlStore, publisher: Publisher, holder: string) {
    this.#store = store;
    this.#publisher = publisher;
    this.#holder = holder;
  }

  /** Publishes a page. Says whether more are waiting. */
  async publishPage(): Promise<boolean> {
    const { db, nowMs } = this.#store;
    const relay = await db.selectFrom("ledger_relay").selectAll().executeTakeFirstOrThrow();
    const isOurs = relay.holder === this.#holder;
    const leftMs = relay.held_until_ms - nowMs();
    if (!isOurs && leftMs > 0) return false;
    const { events, next } = await eventsAfter(db, relay.published, EVENTS_AT_ONCE);
    if (events.length === 0) return false;

    const lease = (): object => ({ holder: this.#holder, held_until_ms: nowMs() + LEASE_MS });
    const unchanged = db.updateTable("ledger_relay").where("published", "=", relay.published);
    if (leftMs < LEASE_MS / 2) {
      const taking = unchanged.set(lease()).where("held_until_ms", "=", relay.held_until_ms);
      if ((await taking.executeTakeFirstOrThrow()).numUpdatedRows === 0n) return false;
    }
    await this.#publisher.publish(events);
    await unchanged.set({ ...lease(), published: next }).execute();
    return events.length === EVENTS_AT_ONCE;
  }

  async stop(): Promise<void> {
    await this.#publisher.close();
    const ours = this.#store.db.updateTable("ledger_relay").where("holder", "=", this.#holder);
    await ours.set({ held_until_ms: 0 }).execute();
  }
}

export async function unpublishedCount({ db }: SqlStore): Promise<number> {
  const { published } = await db.selectFrom("ledger_relay").selectAll().executeTakeFirstOrThrow();
  const { last_entry } = await db.selectFrom("ledger_head").selectAll().executeTakeFirstOrThrow();
  return last_entry - published;
}
