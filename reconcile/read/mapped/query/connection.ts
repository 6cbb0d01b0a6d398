import type { StoreTls } from "../../../../service/stores/tls.ts";

/** Each value is the text that the server sent. */
export type Row = (string | null)[];

export interface QueryTimes {
  /** What `:from` and `:to` stand for, as `2026-12-01 00:00:00` in `timeZone`. */
  from: string;
  to: string;
  timeZone: string;
  /** The zone's offset at `from`, as `+09:00`, for a server that does not know the zone's name. */
  offset: string;
}

/** A connection to the platform's database, for one query. */
export interface QueryConnection {
  /** Yields the columns' names first, and then the rows. The query can change nothing. */
  rows(query: string, times: QueryTimes, signal: AbortSignal | undefined): AsyncIterable<Row>;
  close(): void;
}

/** Throws if the URL is malformed. */
export type Connect = (url: string, tls: StoreTls | undefined) => QueryConnection;
