import type { LaneState, RoomState } from "./state.ts";
import { KEYS_PER_LANE, type Sql } from "./storage.ts";
import type { Turnover } from "./turnover.ts";

/** A called visitor who is not seen within this time is a no-show, but may still come later. */
const SHOW_UP_MS = 4000;
/** A held visitor retries every second. One who has not for this long is no longer counted. */
const HELD_FOR_MS = 3000;
/** Blocked visitors retry only once a second, so each free admission is offered to this many. */
const BLOCKED_PER_ADMISSION = 2;
const EARLIEST_BLOCKED_KEPT = 4000;

/**
 * A `blocked` visitor came, and waits for the rate or `maxActive`. A `deferred` one waits for their
 * address's share, and somebody else is called in their place. `over` is redeemed or lapsed.
 */
type PlaceState = "unseen" | "blocked" | "deferred" | "over";

/** The result of a `SELECT count(*) AS n`. */
function countOf(rows: { n: number }[]): number {
  return rows[0]?.n ?? 0;
}

/**
 * What became of each called place of one lane. Rows exist only inside the claim window, so their
 * number follows the rate, not the length of the line. The table `tranches` has the time of each
 * call, `redeemed` the places that got a pass, and `held` those that are blocked or deferred.
 */
export class CalledPlaces {
  readonly #sql: Sql;
  readonly #room: RoomState;
  readonly #lane: LaneState;
  readonly #turnover: Turnover;
  readonly #firstKey: number;
  /** When each deferred place last tried. After a restart it counts as blocked until it retries. */
  readonly #deferredAtMs = new Map<number, number>();
  #recordedThrough: number;
  /** The earliest blocked places as of the last sweep, in order. */
  #earliestBlocked: number[] = [];
  /** How many called visitors keep trying to enter, but are blocked by the rate or `maxActive`. */
  blockedCount = 0;
  /** How many keep trying, but are deferred. */
  deferredCount = 0;

  constructor(sql: Sql, room: RoomState, lane: LaneState, turnover: Turnover) {
    this.#turnover = turnover;
    this.#sql = sql;
    this.#room = room;
    this.#lane = lane;
    this.#firstKey = room.lanes.indexOf(lane) * KEYS_PER_LANE;
    this.#recordedThrough = this.#calledBy(room.claimClockMs);
  }

  /** A skipped visitor who comes at once was not expected, and may make the counter negative. */
  get expectedCount(): number {
    return Math.max(0, this.#lane.expected);
  }

  /** The key of a place, or of a time on the claim clock, in the tables that lanes share. */
  keyOf(value: number): number {
    return this.#firstKey + value;
  }

  stateOf(place: number): PlaceState {
    const isIn = (table: string): boolean =>
      this.#sql(`SELECT 1 FROM ${table} WHERE place = ?`, this.keyOf(place)).length > 0;
    if (isIn("held")) return this.#deferredAtMs.has(place) ? "deferred" : "blocked";
    return place <= this.#lane.lapsedThrough || isIn("redeemed") ? "over" : "unseen";
  }

  /** Whether one of this many free admissions is left for the place, after earlier blocked ones. */
  isInTurn(place: number, freeAdmissions: number): boolean {
    if (freeAdmissions < 1) return false;
    const lastInTurn =
      this.#earliestBlocked[Math.floor(freeAdmissions) * BLOCKED_PER_ADMISSION - 1];
    return place <= (lastInTurn ?? Infinity);
  }

  /** The cursor has just passed this many absent places. No extra calls are made for them. */
  noteSkipped(count: number): void {
    const { skipped, called: through } = this.#lane;
    const last = skipped.at(-1);
    if (last === undefined || last.through <= this.#recordedThrough)
      skipped.push({ through, count });
    else Object.assign(last, { through, count: last.count + count });
  }

  /** Those who have been called and have not come yet are treated as if they had been skipped. */
  writeOffExpected(): void {
    if (this.expectedCount === 0) return;
    const lane = this.#lane;
    lane.skipped.push({ through: lane.noShowsCountedThrough + 1, count: lane.expected });
    lane.expected = 0;
  }

  /** Records that a called visitor could not enter yet, which restarts their claim window. */
  block(place: number, placeState: PlaceState): void {
    this.#hold(place, placeState);
    if (placeState === "unseen") this.blockedCount += 1;
    if (placeState === "deferred") this.#deferredAtMs.set(place, this.#room.claimClockMs);
  }

  defer(place: number, placeState: PlaceState): void {
    this.#hold(place, placeState);
    this.#deferredAtMs.set(place, this.#room.claimClockMs);
    if (placeState === "deferred") return;
    if (placeState === "blocked") this.#unblock(place);
    this.deferredCount += 1;
    this.#room.extraCalls += 1;
  }

  redeem(place: number, placeState: PlaceState): void {
    const key = this.keyOf(place);
    if (placeState === "unseen") this.#noteFirstArrival(place);
    else this.#sql("DELETE FROM held WHERE place = ?", key);
    if (placeState === "blocked") this.#unblock(place);
    if (this.#deferredAtMs.delete(place)) {
      this.deferredCount = Math.max(0, this.deferredCount - 1);
      this.#room.extraCalls -= 1;
    }
    if (place > this.#lane.lapsedThrough) this.#sql("INSERT INTO redeemed VALUES (?)", key);
    this.#lane.admitted += 1;
    this.#turnover.noteCalls(1, 0);
  }

  /** Records when the latest places were called, lapses expired places, and returns the new no-shows. */
  sweep(claimWindowMs: number): number {
    const { claimClockMs } = this.#room;
    const lane = this.#lane;
    if (lane.called > Math.max(this.#recordedThrough, lane.noShowsCountedThrough)) {
      this.#sql(
        "INSERT OR REPLACE INTO tranches VALUES (?, ?)",
        this.keyOf(claimClockMs),
        lane.called,
      );
      this.#recordedThrough = lane.called;
    }
    const noShows = this.#countNoShows(claimClockMs - Math.min(SHOW_UP_MS, claimWindowMs));
    this.#lapse(claimClockMs - claimWindowMs);
    this.#countHeld(claimClockMs - HELD_FOR_MS);
    return noShows;
  }

  clear(): void {
    const keys = [this.keyOf(0), this.keyOf(KEYS_PER_LANE)];
    this.#sql("DELETE FROM tranches WHERE clockMs >= ? AND clockMs < ?", ...keys);
    for (const table of ["redeemed", "held"]) {
      this.#sql(`DELETE FROM ${table} WHERE place >= ? AND place < ?`, ...keys);
    }
    this.#deferredAtMs.clear();
    this.#lane.expected = 0;
    this.#lane.skipped = [];
    this.#earliestBlocked = [];
    this.blockedCount = 0;
    this.deferredCount = 0;
  }

  #hold(place: number, placeState: PlaceState): void {
    const upsert = "INSERT OR REPLACE INTO held VALUES (?, ?)";
    this.#sql(upsert, this.keyOf(place), this.#room.claimClockMs);
    if (placeState === "unseen") this.#noteFirstArrival(place);
  }

  #unblock(place: number): void {
    this.blockedCount = Math.max(0, this.blockedCount - 1);
    this.#earliestBlocked = this.#earliestBlocked.filter((it) => it !== place);
  }

  #noteFirstArrival(place: number): void {
    if (place > this.#lane.noShowsCountedThrough) this.#lane.expected -= 1;
    else this.#room.extraCalls -= 1;
  }

  #countNoShows(calledByMs: number): number {
    const lane = this.#lane;
    const through = this.#calledBy(calledByMs);
    if (through <= lane.noShowsCountedThrough) return 0;
    let absent = this.#unseenBetween(lane.noShowsCountedThrough, through);
    for (const skipped of lane.skipped) if (skipped.through <= through) absent -= skipped.count;
    lane.skipped = lane.skipped.filter((skipped) => skipped.through > through);
    lane.expected -= absent;
    lane.noShowsCountedThrough = through;
    this.#room.extraCalls += absent;
    const noShows = Math.max(0, absent);
    this.#turnover.noteCalls(0, noShows);
    return noShows;
  }

  #lapse(calledByMs: number): void {
    const lane = this.#lane;
    const through = this.#calledBy(calledByMs);
    if (through > lane.lapsedThrough) {
      lane.lapsed += this.#unseenBetween(lane.lapsedThrough, through);
      lane.lapsedThrough = through;
      const first = this.keyOf(0);
      this.#sql("DELETE FROM redeemed WHERE place BETWEEN ? AND ?", first, this.keyOf(through));
      this.#sql(
        "DELETE FROM tranches WHERE clockMs BETWEEN ? AND ?",
        first,
        this.keyOf(calledByMs),
      );
    }
    const gaveUp = "DELETE FROM held WHERE place BETWEEN ? AND ? AND clockMs <= ? RETURNING place";
    const keys = [this.keyOf(0), this.keyOf(lane.lapsedThrough)];
    for (const { place: key } of this.#sql<{ place: number }>(gaveUp, ...keys, calledByMs)) {
      this.#deferredAtMs.delete(key - this.#firstKey);
      lane.lapsed += 1;
    }
  }

  #countHeld(sinceMs: number): void {
    const recent = "FROM held WHERE place BETWEEN ? AND ? AND clockMs > ?";
    const bounds = [this.keyOf(0), this.keyOf(this.#lane.called), sinceMs];
    const held = countOf(this.#sql(`SELECT count(*) n ${recent}`, ...bounds));
    this.deferredCount = [...this.#deferredAtMs.values()].filter((atMs) => atMs > sinceMs).length;
    this.blockedCount = held - this.deferredCount;
    const earliest = `SELECT place ${recent} ORDER BY place LIMIT ${EARLIEST_BLOCKED_KEPT}`;
    const rows = this.blockedCount > 0 ? this.#sql<{ place: number }>(earliest, ...bounds) : [];
    this.#earliestBlocked = rows
      .map(({ place: key }) => key - this.#firstKey)
      .filter((place) => !this.#deferredAtMs.has(place));
  }

  #calledBy(clockMs: number): number {
    const latest =
      "SELECT through FROM tranches WHERE clockMs BETWEEN ? AND ? ORDER BY clockMs DESC LIMIT 1";
    return (
      this.#sql<{ through: number }>(latest, this.keyOf(0), this.keyOf(clockMs))[0]?.through ?? 0
    );
  }

  #unseenBetween(after: number, through: number): number {
    const seenIn = (table: string): number => {
      const count = `SELECT count(*) n FROM ${table} WHERE place > ? AND place <= ?`;
      return countOf(this.#sql(count, this.keyOf(after), this.keyOf(through)));
    };
    return through - after - seenIn("redeemed") - seenIn("held");
  }
}
