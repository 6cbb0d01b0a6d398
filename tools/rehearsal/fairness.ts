/** What one visitor saw of the line, on the load generator's clock. */
export interface LineRecord {
  /** The audience of the room's passes. Missing for someone who got in without a pass. */
  audience?: string;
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
 * Counts the visitors who got ahead of somebody. B got ahead of A when A held a ticket before B
 * asked for anything, and A was still told to wait after B had been called.
 */
function countInOneLine(records: readonly LineRecord[]): number {
  const holders = records
    .map(({ ticketedMs = Infinity, stillWaitingMs = -Infinity }) => ({
      ticketedMs,
      stillWaitingMs,
    }))
    .filter(({ ticketedMs }) => ticketedMs < Infinity)
    .toSorted((a, b) => b.ticketedMs - a.ticketedMs);

  let earlierWaitedUntilMs = -Infinity;
  let count = 0;
  for (const { askedMs, calledMs } of records.toSorted((a, b) => a.askedMs - b.askedMs)) {
    for (let next = holders.at(-1); next && next.ticketedMs < askedMs; next = holders.at(-1)) {
      earlierWaitedUntilMs = Math.max(earlierWaitedUntilMs, next.stillWaitingMs);
      holders.pop();
    }
    if (calledMs !== undefined && calledMs + STALE_MS < earlierWaitedUntilMs) count += 1;
  }
  return count;
}

/** Each room has a line of its own. Whoever got in without a pass is compared with every line. */
export function countOutOfOrder(records: readonly LineRecord[]): number {
  const audiences = new Set(records.flatMap(({ audience }) => audience ?? []));
  const lines = [...audiences].map((own) =>
    records.filter(({ audience = own }) => audience === own),
  );
  return lines.reduce((count, line) => count + countInOneLine(line), 0);
}
