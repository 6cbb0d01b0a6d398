// Publishes the journal's events in order, at least once. Booking never waits for the broker.
import type { SqlStore } from "../books/transaction.ts";
import { eventsAfter, type LedgerEvent } from "./feed.ts";

const EVENTS_PER_PAGE = 500;
/** With the messages' keys and headers added, a request stays under a broker's usual 1 MB limit. */
const MAX_PAGE_BYTES = 700_000;
/** A lease lets one ledger publish at a time. If it expires early, events are only duplicated. */
const LEASE_MS = 5000;

export interface Publisher {
  /** Resolves once the broker has them all. */
  publish(events: LedgerEvent[]): Promise<void>;
  close(): Promise<void>;
}

function firstThatFit(events: LedgerEvent[]): LedgerEvent[] {
  let bytes = 0;
  return events.filter((event, index) => {
    bytes += Buffer.byteLength(JSON.stringify(event));
    return index === 0 || bytes <= MAX_PAGE_BYTES;
  });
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

  /** Publishes the next page of events, and returns whether more may be waiting. */
  async publishPage(): Promise<boolean> {
    const { db, nowMs } = this.#store;
    const relay = await db.selectFrom("ledger_relay").selectAll().executeTakeFirstOrThrow();
    const isOurs = relay.holder === this.#holder;
    const leftMs = relay.held_until_ms - nowMs();
    if (!isOurs && leftMs > 0) return false;
    const page = await eventsAfter(db, relay.published, EVENTS_PER_PAGE);
    const events = firstThatFit(page.events);
    if (events.length === 0) return false;

    const lease = (): object => ({ holder: this.#holder, held_until_ms: nowMs() + LEASE_MS });
    const unchanged = db.updateTable("ledger_relay").where("published", "=", relay.published);
    if (leftMs < LEASE_MS / 2) {
      const taking = unchanged.set(lease()).where("held_until_ms", "=", relay.held_until_ms);
      if ((await taking.executeTakeFirstOrThrow()).numUpdatedRows === 0n) return false;
    }
    await this.#publisher.publish(events);
    await unchanged.set({ ...lease(), published: relay.published + events.length }).execute();
    return events.length < page.events.length || events.length === EVENTS_PER_PAGE;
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
