// Stores intervals, and keeps them within the history's limits of age and size.
import type { DatabaseSync } from "node:sqlite";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { HISTORY_DAYS } from "../../contracts/messages/event-report.ts";
import { inTransaction } from "../store/history-database.ts";
import { addToStep, type Interval } from "./interval.ts";

const DAY_MS = 86_400_000;
/** Intervals older than this are merged into ones of `MERGED_MS`. */
const DETAIL_KEPT_MS = 2 * DAY_MS;
const MERGED_MS = 60_000;
const MAX_BYTES = 256 * 1024 * 1024;
/** Work on the history is cut into pages of this many rows, so that the control law runs between. */
const PAGE_ROWS = 500;

const parse = (row: Record<string, unknown>): Interval => JSON.parse(String(row.value)) as Interval;

const withoutFloatNoise = (_key: string, value: unknown): unknown =>
  typeof value === "number" && !Number.isInteger(value) ? Number(value.toFixed(3)) : value;

export interface Extent {
  firstMs: number;
  lastMs: number;
  /** The shortest step that every interval in it fits. */
  minStepMs: number;
}

export class IntervalStore {
  readonly #database: DatabaseSync;
  readonly #maxBytes: number;

  constructor(database: DatabaseSync, maxBytes = MAX_BYTES) {
    this.#database = database;
    this.#maxBytes = maxBytes;
  }

  add(interval: Interval, isMerged = false): void {
    this.#database
      .prepare("INSERT INTO intervals VALUES (?, ?, ?)")
      .run(interval.fromMs, Number(isMerged), JSON.stringify(interval, withoutFloatNoise));
  }

  /** When the first and the last interval of a period begin. Undefined if it has none. */
  extent(fromMs: number, toMs: number): Extent | undefined {
    const select = "SELECT from_ms, is_merged FROM intervals WHERE from_ms >= ? AND from_ms < ?";
    const [first, last] = ["ASC", "DESC"].map((order) =>
      this.#database.prepare(`${select} ORDER BY from_ms ${order} LIMIT 1`).get(fromMs, toMs),
    );
    if (first === undefined || last === undefined) return undefined;
    const minStepMs = first.is_merged ? MERGED_MS : 0;
    return { firstMs: Number(first.from_ms), lastMs: Number(last.from_ms), minStepMs };
  }

  /** The intervals that begin in a period, oldest first. */
  async *between(fromMs: number, toMs: number): AsyncGenerator<Interval> {
    const page = this.#database.prepare(
      `SELECT rowid, from_ms, value FROM intervals WHERE (from_ms, rowid) > (?, ?) AND from_ms < ?
       ORDER BY from_ms, rowid LIMIT ${PAGE_ROWS}`,
    );
    let rows = page.all(fromMs, 0, toMs);
    for (let last = rows.at(-1); last !== undefined; last = rows.at(-1)) {
      yield* rows.map(parse);
      await yieldToEventLoop();
      rows = page.all(Number(last.from_ms), Number(last.rowid), toMs);
    }
  }

  /** Does one page of merging or deleting. It returns false once nothing is left to do. */
  tidy(nowMs: number): boolean {
    const isTooLarge = this.#usedBytes() > this.#maxBytes;
    const keptFromMs = isTooLarge ? Number.MAX_SAFE_INTEGER : nowMs - HISTORY_DAYS * DAY_MS;
    const { changes } = this.#database
      .prepare(
        `DELETE FROM intervals WHERE rowid IN
         (SELECT rowid FROM intervals WHERE from_ms < ? ORDER BY from_ms LIMIT ${PAGE_ROWS})`,
      )
      .run(keptFromMs);
    return changes > 0 || this.#mergeBefore(nowMs - DETAIL_KEPT_MS);
  }

  /** SQLite reuses the pages of deleted rows, so the file stops growing when this does. */
  #usedBytes(): number {
    const query = `SELECT (page_count - freelist_count) * page_size AS bytes
      FROM pragma_page_count, pragma_freelist_count, pragma_page_size`;
    return Number(this.#database.prepare(query).get()?.bytes);
  }

  #mergeBefore(beforeMs: number): boolean {
    const take = this.#database.prepare(
      `DELETE FROM intervals WHERE rowid IN (SELECT rowid FROM intervals
       WHERE is_merged = 0 AND from_ms < ? ORDER BY from_ms LIMIT ${PAGE_ROWS}) RETURNING value`,
    );
    const minutes = new Map<number, Interval>();
    inTransaction(this.#database, () => {
      const taken = take.all(Math.floor(beforeMs / MERGED_MS) * MERGED_MS).map(parse);
      taken.sort((a, b) => a.fromMs - b.fromMs);
      for (const interval of taken) addToStep(minutes, interval, MERGED_MS);
      for (const minute of minutes.values()) this.add(minute, true);
    });
    return minutes.size > 0;
  }
}
