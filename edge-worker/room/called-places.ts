import type { RoomState } from "./state.ts";
import type { Sql } from "./storage.ts";
import type { Turnover } from "./turnover.ts";

/** A called visitor who is not seen within this time is a no-show, but may still come later. */
const SHOW_UP_MS = 4000;
/** A blocked visitor retries every second. One who has not for this long is no longer counted. */
const BLOCKED_FOR_MS = 3000;

type PlaceState = "unseen" | "blocked" | "over";

/** The result of a `SELECT count(*) AS n`. */
function countOf(rows: { n: number }[]): number {
  return rows[0]?.n ?? 0;
}

/**
 * What became of each called place. Rows exist only inside the claim window, so their number
 * follows the rate, not the length of the line. The table `tranches` has the time of each call,
 * `redeemed` the places that got a pass, and `held` those whose visitors came but were blocked.
 */
export class CalledPlaces {
  readonly #sql: Sql;
  readonly #state: RoomState;
  readonly #turnover: Turnover;
  #recordedThrough = 0;
  /** How many called visitors keep trying to enter, but are blocked by the rate or `maxActive`. */
  blockedCount = 0;

  constructor(sql: Sql, state: RoomState, turnover: Turnover) {
    this.#turnover = turnover;
    this.#sql = sql;
    this.#state = state;
  }

  /** `over` means that the place was redeemed or has lapsed. */
  stateOf(place: number): PlaceState {
    if (this.#sql("SELECT 1 FROM held WHERE place = ?", place).length > 0) return "blocked";
    if (place <= this.#state.lapsedThrough) return "over";
    const redeemed = this.#sql("SELECT 1 FROM redeemed WHERE place = ?", place).length > 0;
    return redeemed ? "over" : "unseen";
  }

  /** Records that a called visitor could not enter yet, which restarts their claim window. */
  block(place: number, placeState: PlaceState): void {
    this.#sql("INSERT OR REPLACE INTO held VALUES (?, ?)", place, this.#state.claimClockMs);
    if (placeState === "blocked") return;
    this.#noteFirstArrival(place);
    this.blockedCount += 1;
  }

  redeem(place: number, placeState: PlaceState): void {
    if (placeState === "blocked") {
      this.#sql("DELETE FROM held WHERE place = ?", place);
      this.blockedCount = Math.max(0, this.blockedCount - 1);
    } else {
      this.#noteFirstArrival(place);
    }
    if (place > this.#state.lapsedThrough) this.#sql("INSERT INTO redeemed VALUES (?)", place);
    this.#state.totals.admitted += 1;
    this.#turnover.noteCalls(1, 0);
  }

  /** Records when the latest places were called, counts no-shows, and lapses expired places. */
  sweep(claimWindowMs: number): void {
    const state = this.#state;
    if (state.called > Math.max(this.#recordedThrough, state.noShowsCountedThrough)) {
      this.#sql("INSERT OR REPLACE INTO tranches VALUES (?, ?)", state.claimClockMs, state.called);
      this.#recordedThrough = state.called;
    }
    this.#countNoShows(state.claimClockMs - Math.min(SHOW_UP_MS, claimWindowMs));
    this.#lapse(state.claimClockMs - claimWindowMs);
    const recently = state.claimClockMs - BLOCKED_FOR_MS;
    this.blockedCount = countOf(
      this.#sql("SELECT count(*) n FROM held WHERE clockMs > ?", recently),
    );
  }

  clear(): void {
    for (const table of ["tranches", "redeemed", "held"]) this.#sql(`DELETE FROM ${table}`);
    this.blockedCount = 0;
  }

  #noteFirstArrival(place: number): void {
    if (place > this.#state.noShowsCountedThrough) this.#state.expected -= 1;
    else this.#state.extraCalls -= 1;
  }

  #countNoShows(calledByMs: number): void {
    const state = this.#state;
    const through = this.#calledBy(calledByMs);
    if (through <= state.noShowsCountedThrough) return;
    const absent = this.#unseenBetween(state.noShowsCountedThrough, through);
    state.expected -= absent;
    state.extraCalls += absent;
    this.#turnover.noteCalls(0, absent);
    state.noShowsCountedThrough = through;
  }

  #lapse(calledByMs: number): void {
    const state = this.#state;
    const through = this.#calledBy(calledByMs);
    if (through > state.lapsedThrough) {
      state.totals.lapsed += this.#unseenBetween(state.lapsedThrough, through);
      state.lapsedThrough = through;
      this.#sql("DELETE FROM redeemed WHERE place <= ?", through);
      this.#sql("DELETE FROM tranches WHERE clockMs <= ?", calledByMs);
    }
    const gaveUp = "DELETE FROM held WHERE place <= ? AND clockMs <= ? RETURNING 1";
    state.totals.lapsed += this.#sql(gaveUp, state.lapsedThrough, calledByMs).length;
  }

  #calledBy(clockMs: number): number {
    const latest = "SELECT through FROM tranches WHERE clockMs <= ? ORDER BY clockMs DESC LIMIT 1";
    return this.#sql<{ through: number }>(latest, clockMs)[0]?.through ?? 0;
  }

  #unseenBetween(after: number, through: number): number {
    const seenIn = (table: string): number => {
      const count = `SELECT count(*) n FROM ${table} WHERE place > ? AND place <= ?`;
      return countOf(this.#sql(count, after, through));
    };
    return through - after - seenIn("redeemed") - seenIn("held");
  }
}
