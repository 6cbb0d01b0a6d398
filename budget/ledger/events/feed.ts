// Turns journal entries into events. An event is the entry that moved the money, so the two cannot
// disagree and no event can be lost.
import { hash } from "node:crypto";
import { z } from "zod";
import { booksId } from "../books/books-id.ts";
import type { Database, EntryKind, JournalRow } from "../database/tables.ts";
import { addRestoreData } from "./restore-data.ts";

const TYPES = {
  granted: "RewardGrantedEvent",
  credited: "RewardCreditedEvent",
  reversed: "RewardReversedEvent",
  closed: "CampaignClosedEvent",
  reopened: "CampaignReopenedEvent",
  budget_set: "BudgetChangedEvent",
  stranded: "BudgetStrandedEvent",
  released: "BudgetReleasedEvent",
  currency_corrected: "CurrencyCorrectedEvent",
  payment_reversed: "PaymentReversedEvent",
} as const satisfies Record<EntryKind, string>;

export const eventSchema = z
  .looseObject({
    type: z.enum(TYPES),
    event_id: z.string().describe("The same each time the event is delivered."),
    sequence: z.int().describe("Its place in the journal, from 1, with no gaps."),
    timestamp: z.iso.datetime().describe("When it was booked."),
    campaign_id: z.string().optional(),
    user_id: z.string().optional(),
    transaction_sn: z.string().optional(),
    currency: z.string(),
    reward_amount: z.int().optional().describe("In the three events about a reward."),
    amount: z.int().optional().describe("In the others that move money."),
    restore_data: z
      .string()
      .optional()
      .describe(
        "Encrypted details of a grant or refund. Keep it: a restore rebuilds rewards from it.",
      ),
  })
  .meta({ id: "LedgerEvent" });

export type LedgerEvent = z.output<typeof eventSchema>;

export interface EventPage {
  events: LedgerEvent[];
  /** The `after` of the next page. It stays the same when there is nothing new. */
  next: number;
}

const REWARD_KINDS: EntryKind[] = ["granted", "credited", "reversed"];

/**
 * An event about a reward or a reversal is identified by its transaction and not by its position,
 * so it keeps its id when it is booked again after a restore.
 */
function eventId(
  books: string,
  row: Pick<JournalRow, "kind" | "campaign" | "transaction_sn" | "entry" | "at_ms">,
  refundId: unknown,
): string {
  const isUnique = REWARD_KINDS.includes(row.kind) || row.kind === "payment_reversed";
  const identity = isUnique ? [row.transaction_sn, refundId] : [row.entry, row.at_ms];
  return hash("sha256", JSON.stringify([books, row.kind, row.campaign, ...identity])).slice(0, 32);
}

/** Whether these books published the event, before or after any restore. */
export function isFromBooks(books: string, event: LedgerEvent): boolean {
  const kinds = Object.keys(TYPES) as EntryKind[];
  const row = {
    kind: kinds.find((kind) => TYPES[kind] === event.type) ?? "granted",
    campaign: event.campaign_id ?? "",
    transaction_sn: event.transaction_sn ?? null,
    entry: event.sequence,
    at_ms: Date.parse(event.timestamp),
  };
  return eventId(books, row, event.refund_id) === event.event_id;
}

function eventOf(books: string, row: JournalRow): LedgerEvent {
  const detail = JSON.parse(row.detail ?? "{}") as Record<string, unknown>;
  const event: LedgerEvent = {
    type: TYPES[row.kind],
    event_id: eventId(books, row, detail.refund_id),
    sequence: row.entry,
    timestamp: new Date(row.at_ms).toISOString(),
    currency: row.currency,
    ...detail,
  };
  if (row.campaign !== "") event.campaign_id = row.campaign;
  if (row.user_id !== null) event.user_id = row.user_id;
  if (row.transaction_sn !== null) event.transaction_sn = row.transaction_sn;
  if (REWARD_KINDS.includes(row.kind)) event.reward_amount = row.amount;
  else if (row.debit !== null) event.amount = row.amount;
  if (row.kind === "reversed") event.was_credited = row.debit === "wallet";
  return event;
}

export async function eventsAfter(db: Database, after: number, limit: number): Promise<EventPage> {
  const query = db.selectFrom("ledger_journal").selectAll().where("entry", ">", after);
  const rows = await query.orderBy("entry").limit(limit).execute();
  const books = await booksId(db);
  const events = rows.map((row) => eventOf(books, row));
  await addRestoreData(db, books, events);
  return { events, next: rows.at(-1)?.entry ?? after };
}
