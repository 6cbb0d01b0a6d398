import { MAIN_LANE } from "../../contracts/messages/lanes.ts";
import type { LaneReport } from "../../contracts/messages/room.ts";
import { Attrition } from "./attrition.ts";
import { CalledPlaces } from "./called-places.ts";
import type { LaneSnapshot, PresenceProfile } from "./messages.ts";
import { profileOf } from "./presence-profile.ts";
import { Presence } from "./presence.ts";
import { placeOf } from "./shuffle.ts";
import { type LaneState, type RoomState, waitingInLane } from "./state.ts";
import type { Sql } from "./storage.ts";
import type { Turnover } from "./turnover.ts";
import { WaitTimes } from "./wait-times.ts";

const SHUFFLES_KEPT = 8;
/** Whether the front of the lane has left is judged by this many present places. */
const FRONT_SIZE = 100;

/** One first-come, first-served line: its ticket numbers, its cursor, and who in it is present. */
export class Lane {
  readonly state: LaneState;
  readonly calledPlaces: CalledPlaces;
  readonly waitTimes = new WaitTimes();
  /** Holds only places that have not been called. */
  readonly #presence = new Presence();
  #attrition: Attrition;
  #profile: PresenceProfile | undefined;

  constructor(sql: Sql, room: RoomState, state: LaneState, turnover: Turnover) {
    this.state = state;
    this.calledPlaces = new CalledPlaces(sql, room, state, turnover);
    // Presence is not stored. After a restart, everyone has the usual time to be heard from.
    this.#presence.addAll(state.called, state.issued);
    this.#attrition = new Attrition(state.called);
  }

  /** As tickets name it. */
  get ticketName(): string | undefined {
    return this.state.name === MAIN_LANE ? undefined : this.state.name;
  }

  get hasUncalled(): boolean {
    return this.state.called < this.state.issued;
  }

  /** How many visitors are present and have not been called. */
  get presentUncalled(): number {
    return this.#presence.count;
  }

  /** Returns the new ticket's number. */
  join(isEarly: boolean): number {
    const { state } = this;
    if (isEarly) state.earlyAfter ??= state.issued;
    // How an earlier crowd behaved says little about the next.
    if (!this.hasUncalled) this.#attrition = new Attrition(state.issued);
    this.#presence.add(++state.issued);
    return state.issued;
  }

  noteSeen(number: number): void {
    const { called, issued, shuffles } = this.state;
    const place = placeOf(number, shuffles);
    if (place > called && place <= issued && this.#presence.add(place))
      this.#attrition.noteReturn();
  }

  /** Ages the lane's presence. Returns true if most of those at its front turn out to have left. */
  age(): boolean {
    const frontSize = Math.min(FRONT_SIZE, this.#presence.count);
    const [frontThrough] = frontSize === 0 ? [] : this.#presence.placesOf([frontSize]);
    this.#attrition.age(this.#presence, this.state.called, this.state.issued);
    this.#profile = undefined;
    return frontThrough !== undefined && this.#presence.countThrough(frontThrough) < frontSize / 2;
  }

  /**
   * Moves the cursor over the absent places at the front, but not past `limit`. Their holders count
   * as called, and so may still come within the claim window.
   */
  skipAbsent(limit: number): void {
    const [firstPresent = Infinity] = this.#presence.placesOf([1]);
    const count = Math.min(firstPresent - 1, limit) - this.state.called;
    if (count <= 0) return;
    this.state.called += count;
    this.calledPlaces.noteSkipped(count);
  }

  callNext(): void {
    this.#presence.remove(++this.state.called);
    this.state.expected += 1;
  }

  /** At the opening, the tickets that were issued during the countdown get a random order. */
  shuffleEarlyArrivals(seed: number): void {
    const { state } = this;
    if (state.earlyAfter === null) return;
    const shuffle = { after: state.earlyAfter, through: state.issued, seed };
    state.shuffles = [...state.shuffles, shuffle].slice(-SHUFFLES_KEPT);
    state.earlyAfter = null;
    // Moving each ticket's presence to its new place would take seconds in a long line.
    this.#presence.addAll(shuffle.after, shuffle.through);
    this.#attrition = new Attrition(state.called);
    this.#profile = undefined;
  }

  /** Voids every ticket, called or not. Everyone who has not been admitted is counted as lapsed. */
  reset(): void {
    const { state } = this;
    state.lapsed = state.issued - state.admitted;
    state.called = state.issued;
    state.noShowsCountedThrough = state.issued;
    state.lapsedThrough = state.issued;
    state.voidThrough = state.issued;
    state.earlyAfter = null;
    this.calledPlaces.clear();
    this.#presence.clear();
    this.#profile = undefined;
  }

  /** The next snapshot gets a new presence profile. */
  expireProfile(): void {
    this.#profile = undefined;
  }

  snapshot(share: number): LaneSnapshot {
    const { called, issued, lapsedThrough, voidThrough, shuffles } = this.state;
    const profile = (this.#profile ??= profileOf(this.#presence, called, issued));
    const present = this.#presence.count;
    const outlook = { share, present, profile, ...this.#attrition.outlook(issued) };
    return { called, lapsedThrough, voidThrough, shuffles, outlook };
  }

  report(share: number): LaneReport {
    const { state, calledPlaces } = this;
    const { issued: joined, admitted, lapsed, waitSeconds } = state;
    const waiting = waitingInLane(state);
    const presentAndCalled =
      calledPlaces.expectedCount + calledPlaces.blockedCount + calledPlaces.deferredCount;
    const present = Math.min(waiting, this.#presence.count + presentAndCalled);
    const waitCounts = { ...this.waitTimes.counts };
    return { share, waiting, present, joined, admitted, lapsed, waitSeconds, waitCounts };
  }
}
