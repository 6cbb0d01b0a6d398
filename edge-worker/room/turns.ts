import type { RoomState } from "./state.ts";
import { countOf, type Sql } from "./storage.ts";
import type { Turnover } from "./turnover.ts";

/** A called visitor who is not seen within this time is made up for. They may still come. */
const SHOW_UP_MS = 4000;
/** A visitor who is held up asks every second. One who has not for this long has stepped away. */
const PRESSING_MS = 3000;

type Turn = "unseen" | "held" | "over";

/**
 * What became of each called place. Rows exist only inside the claim window, so their number
 * follows the rate, not the length of the line.
 */
export class Turns {
  readonly #sql: Sql;
  readonly #state: RoomState;
  readonly #turnover: Turnover;
  #lastTrancheThrough = 0;
  /** Called visitors who are at the door, and whom the rate or the cap keeps out. */
  pressing = 0;

  constructor(sql: Sql, state: RoomState, turnover: Turnover) {
    this.#turnover = turnover;
    this.#sql = sql;
    this.#state = state;
  }

  /** `over` is redeemed or lapsed. */
  of(place: number): Turn {
    if (this.#sql("SELECT 1 FROM held WHERE place = ?", place).length > 0) return "held";
    if (place <= this.#state.lapsedThrough) return "over";
    const redeemed = this.#sql("SELECT 1 FROM redeemed WHERE place = ?", place).length > 0;
    return redeemed ? "over" : "unseen";
  }

  /** Being held up starts the visitor's claim window afresh. */
  hold(place: number, turn: Turn): void {
    this.#sql("INSERT OR REPLACE INTO held VALUES (?, ?)", place, this.#state.claimClockMs);
    if (turn === "held") return;
    this.#sawFirst(place);
    this.pressing += 1;
  }

  redeem(place: number, turn: Turn): void {
    if (turn === "held") {
      this.#sql("DELETE FROM held WHERE place = ?", place);
      this.pressing = Math.max(0, this.pressing - 1);
    } else {
      this.#sawFirst(place);
    }
    if (place > this.#state.lapsedThrough) this.#sql("INSERT INTO redeemed VALUES (?)", place);
    this.#state.totals.admitted += 1;
    this.#turnover.noteCalls(1, 0);
  }

  /** Notes when the latest places were called, makes up for no-shows, and lapses old turns. */
  sweep(claimWindowMs: number): void {
    const state = this.#state;
    if (state.called > Math.max(this.#lastTrancheThrough, state.judged)) {
      this.#sql("INSERT OR REPLACE INTO tranches VALUES (?, ?)", state.claimClockMs, state.called);
      this.#lastTrancheThrough = state.called;
    }
    this.#judge(state.claimClockMs - Math.min(SHOW_UP_MS, claimWindowMs));
    this.#lapse(state.claimClockMs - claimWindowMs);
    const recently = state.claimClockMs - PRESSING_MS;
    this.pressing = countOf(this.#sql("SELECT count(*) n FROM held WHERE clockMs > ?", recently));
  }

  /** Everyone who has not been admitted lapses, and every ticket is void. */
  voidAll(): void {
    const state = this.#state;
    for (const table of ["tranches", "redeemed", "held"]) this.#sql(`DELETE FROM ${table}`);
    state.totals.lapsed = state.issued - state.totals.admitted;
    state.called = state.judged = state.lapsedThrough = state.voidThrough = state.issued;
    state.expected = state.owed = this.pressing = 0;
  }

  #sawFirst(place: number): void {
    if (place > this.#state.judged) this.#state.expected -= 1;
    else this.#state.owed -= 1;
  }

  #judge(calledByMs: number): void {
    const state = this.#state;
    const through = this.#calledBy(calledByMs);
    if (through <= state.judged) return;
    const absent = this.#unseenBetween(state.judged, through);
    state.expected -= absent;
    state.owed += absent;
    this.#turnover.noteCalls(0, absent);
    state.judged = through;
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
