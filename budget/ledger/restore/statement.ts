// Records an operator's statement of what happened in a gap. A running ledger then closes the gap,
// after it has recovered whatever Redis still knows.
import type { Campaign } from "../../../contracts/config/campaigns.ts";
import { SurgegateError } from "../../../contracts/errors.ts";
import { booksId } from "../books/books-id.ts";
import type { SqlStore } from "../books/transaction.ts";
import { gapEventPages } from "./event-file.ts";
import { rebookEvents } from "./from-events.ts";
import {
  type BooksRestore,
  type BooksStatement,
  changeOpenRestore,
  gapOf,
  openRestore,
} from "./restores.ts";

export interface GapStatement extends Omit<BooksStatement, "atMs"> {
  /** A file of the events that the lost books published. */
  eventsFile?: string | undefined;
}

function checkStatement(restore: BooksRestore, given: GapStatement, configured: string[]): void {
  const names = [...new Set([...configured, ...Object.keys(restore.campaigns)])];
  const held = names.filter((name) => gapOf(restore, name).closed === undefined);
  const unknown = [...Object.keys(given.granted), ...given.paused].find(
    (it) => !names.includes(it),
  );
  if (unknown !== undefined) {
    const message = `there is no campaign "${unknown}". The held ones are: ${held.join(", ")}`;
    throw new SurgegateError("unknown_campaign", message);
  }

  const hasEvents = given.eventsFile !== undefined || restore.eventsThrough !== undefined;
  if (hasEvents || given.nothingLost) return;
  const unaccounted = held.filter(
    (name) => !Object.hasOwn(given.granted, name) && !gapOf(restore, name).redis?.isCurrent,
  );
  if (unaccounted.length === 0) return;
  throw new SurgegateError(
    "gap_unaccounted",
    `nothing says what ${unaccounted.join(", ")} granted since the backup. Give --events FILE, or ` +
      `--granted ${unaccounted[0]}=AMOUNT for each campaign, or --nothing-lost.`,
  );
}

/** Books the events, if there are any, and records the statement. */
export async function accountForGap(
  store: SqlStore,
  given: GapStatement,
  campaigns: Record<string, Campaign>,
): Promise<void> {
  const restore = await openRestore(store.db);
  if (restore === undefined) return;
  checkStatement(restore, given, Object.keys(campaigns));

  const { eventsFile, ...statement } = given;
  if (eventsFile !== undefined) {
    const pages = gapEventPages(eventsFile, await booksId(store.db), restore);
    for await (const page of pages) await rebookEvents(store, page, campaigns);
  }
  await changeOpenRestore(store, async (open, { nowMs }) => {
    open.statement = { ...statement, atMs: nowMs };
  });
}
