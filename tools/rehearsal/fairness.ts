/** What one visitor saw of the line, on the load generator's clock. */
export interface LineRecord {
  /** The audience of the room's passes. Missing for someone who got in without a pass. */
  audience?: string;
  /** The lane of their ticket. Missing for someone who walked in. */
  lane?: string;
  /** When the request that got them a ticket, or let them walk in, was sent. */
  askedMs: number;
  /** When the ticket arrived. */
  ticketedMs?: number;
  /** When the last request that was answered "waiting" was sent. */
  stillWaitingMs?: number;
  /** When they first learned that they were called, or let in. */
  calledMs?: number;
}

/** The edge answers from a snapshot of the room, so "waiting" may be this much out of date. */
const STALE_MS = 2000;

/**
 * Finds the visitors who got ahead of somebody. B got ahead of A when A held a ticket before B
 * asked for anything, and A was still told to wait after B had been called.
 */
function aheadInOneLine(records: readonly LineRecord[]): LineRecord[] {
  const holders = records
    .map(({ ticketedMs = Infinity, stillWaitingMs = -Infinity }) => ({
      ticketedMs,
      stillWaitingMs,
    }))
    .filter(({ ticketedMs }) => ticketedMs < Infinity)
    .toSorted((a, b) => b.ticketedMs - a.ticketedMs);

  let earlierWaitedUntilMs = -Infinity;
  const ahead: LineRecord[] = [];
  for (const record of records.toSorted((a, b) => a.askedMs - b.askedMs)) {
    const { askedMs, calledMs } = record;
    for (let next = holders.at(-1); next && next.ticketedMs < askedMs; next = holders.at(-1)) {
      earlierWaitedUntilMs = Math.max(earlierWaitedUntilMs, next.stillWaitingMs);
      holders.pop();
    }
    if (calledMs !== undefined && calledMs + STALE_MS < earlierWaitedUntilMs) ahead.push(record);
  }
  return ahead;
}

/** One group for each value of the key. A record that lacks the key is in every group. */
function splitBy(records: readonly LineRecord[], key: "audience" | "lane"): LineRecord[][] {
  const values = new Set(records.flatMap((record) => record[key] ?? []));
  if (values.size === 0) return [[...records]];
  return [...values].map((own) => records.filter((record) => (record[key] ?? own) === own));
}

/** Each lane of each room is a line of its own. Whoever walked in is compared with every lane. */
export function countOutOfOrder(records: readonly LineRecord[]): number {
  const lines = splitBy(records, "audience").flatMap((room) => splitBy(room, "lane"));
  return new Set(lines.flatMap(aheadInOneLine)).size;
}
