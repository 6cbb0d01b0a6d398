import { MAIN_LANE, OVERFLOW_LANE } from "../../contracts/messages/lanes.ts";
import type { LaneReport } from "../../contracts/messages/room.ts";
import type { RoomRules } from "../settings.ts";
import { ADDRESS_SHARE } from "./address-share.ts";
import { forgetNoShows } from "./cursor.ts";
import { Lane } from "./lane.ts";
import type { LaneSnapshot, LanesSnapshot } from "./messages.ts";
import { OutageGuard } from "./outage-guard.ts";
import { callableThrough, withOverflowTicket } from "./overflow-order.ts";
import { AGING_EVERY_MS } from "./presence.ts";
import { RoundRobin } from "./round-robin.ts";
import { type LaneState, newLaneState, type RoomState } from "./state.ts";
import type { Sql } from "./storage.ts";
import type { Turnover } from "./turnover.ts";

const PROFILE_FRESH_MS = 1000;
/** When the config's shares add up to 100%, the main lane still gets what they leave unused. */
const MIN_SHARE = 1e-6;

/** A room's lanes, and the order in which their tickets are called. */
export class Lanes {
  readonly outageGuard = new OutageGuard();
  readonly main: Lane;
  readonly #all: Lane[];
  readonly #state: RoomState;
  readonly #rules: RoomRules;
  readonly #open: (state: LaneState) => Lane;
  readonly #roundRobin = new RoundRobin<Lane>();
  #sinceAgingMs = 0;
  #sinceProfilesMs = 0;

  constructor(sql: Sql, state: RoomState, rules: RoomRules, turnover: Turnover) {
    this.#state = state;
    this.#rules = rules;
    this.#open = (lane) => new Lane(sql, state, lane, turnover);
    const [main, ...others] = state.lanes;
    this.main = this.#open(main);
    this.#all = [this.main, ...others.map(this.#open)];
  }

  find(name = MAIN_LANE): Lane | undefined {
    return this.#all.find((lane) => lane.state.name === name);
  }

  /** A lane exists from its first ticket on. It is never deleted, so no number is used twice. */
  findOrAdd(name: string): Lane {
    const found = this.find(name);
    if (found !== undefined) return found;
    const state = { ...newLaneState(name), share: this.#configuredShare(name) ?? 0 };
    this.#state.lanes.push(state);
    const lane = this.#open(state);
    this.#all.push(lane);
    return lane;
  }

  isConfigured(name: string): boolean {
    return Object.hasOwn(this.#rules.lanes, name);
  }

  sum(figureOf: (lane: Lane) => number): number {
    return this.#all.reduce((sum, lane) => sum + figureOf(lane), 0);
  }

  get hasUncalled(): boolean {
    return this.#all.some((lane) => lane.hasUncalled);
  }

  /** Whether anyone waits outside the overflow lane. Only then is the address share enforced. */
  get othersWait(): boolean {
    return this.#all.some(
      (lane) =>
        lane.state.name !== OVERFLOW_LANE &&
        (lane.presentUncalled > 0 || lane.calledPlaces.blockedCount > 0),
    );
  }

  /** Returns the new ticket's number. */
  join(lane: Lane, isEarly: boolean): number {
    this.outageGuard.noteVisitor();
    const number = lane.join(isEarly);
    if (lane.state.name === OVERFLOW_LANE) {
      const { issued: behind, called } = this.main.state;
      const groups = this.#state.overflowGroups;
      this.#state.overflowGroups = withOverflowTicket(groups, { through: number, behind }, called);
    }
    return number;
  }

  noteSeen(laneName: string | undefined, numbers: readonly number[]): void {
    this.outageGuard.noteVisitor();
    const lane = this.find(laneName);
    for (const number of numbers) lane?.noteSeen(number);
  }

  advance(elapsedMs: number): void {
    for (const { state } of this.#all)
      state.share = this.#configuredShare(state.name) ?? state.share;
    this.outageGuard.advance(elapsedMs);
    this.#sinceProfilesMs += elapsedMs;
    if (this.#sinceProfilesMs >= PROFILE_FRESH_MS) {
      this.#sinceProfilesMs = 0;
      for (const lane of this.#all) lane.expireProfile();
    }
    this.#sinceAgingMs += elapsedMs;
    if (this.#sinceAgingMs < AGING_EVERY_MS) return;
    this.#sinceAgingMs -= AGING_EVERY_MS;
    for (const lane of this.#all) {
      const frontHasLeft = lane.age();
      if (!frontHasLeft || this.outageGuard.secondsUntilSkipping > 0) continue;
      // The next calls go to people who are known to be there, so no extra calls are needed.
      lane.calledPlaces.writeOffExpected();
      forgetNoShows(this.#state);
    }
  }

  sweep(): void {
    for (const lane of this.#all) {
      this.#roundRobin.noteNoShows(lane, lane.calledPlaces.sweep(this.#rules.claimWindowMs));
    }
  }

  /** Calls up to `count` present visitors, and returns how many there were. */
  call(count: number): number {
    const skipsAbsent = this.outageGuard.secondsUntilSkipping === 0;
    for (let made = 0; made < count; made++) {
      const shares = new Map<Lane, number>();
      for (const lane of this.#all) {
        const limit = this.#callableThrough(lane);
        if (skipsAbsent && lane.state.called < limit) lane.skipAbsent(limit);
        if (lane.state.called < limit) shares.set(lane, this.#shareOf(lane.state));
      }
      const picked = this.#roundRobin.pick(shares);
      if (picked === undefined) return made;
      picked.callNext();
    }
    return count;
  }

  /** Shuffles each lane's early arrivals among themselves. Returns false if there were none. */
  shuffleEarlyArrivals(randomUint32: () => number): boolean {
    const early = this.#all.filter(({ state }) => state.earlyAfter !== null);
    for (const lane of early) {
      if (lane.state.name === OVERFLOW_LANE) this.#putEarlyOverflowLast(lane.state);
      lane.shuffleEarlyArrivals(randomUint32());
    }
    return early.length > 0;
  }

  /** Voids every ticket. Passes stay valid. */
  reset(): void {
    for (const lane of this.#all) lane.reset();
    this.#state.extraCalls = 0;
    this.#state.overflowGroups = [];
  }

  snapshot(): LanesSnapshot {
    const snapshotOf = (lane: Lane): LaneSnapshot => lane.snapshot(this.#shareOf(lane.state));
    return {
      ...snapshotOf(this.main),
      lanes: this.#all.slice(1).map((lane) => ({ name: lane.state.name, ...snapshotOf(lane) })),
      overflowGroups: this.#state.overflowGroups,
      secondsUntilSkipping: this.outageGuard.secondsUntilSkipping,
    };
  }

  /** Puts the latest percentiles of each lane's waits in the state, so that they outlive a restart. */
  storeWaitPercentiles(): void {
    for (const { state, waitTimes } of this.#all)
      state.waitSeconds = waitTimes.percentiles() ?? state.waitSeconds;
  }

  report(): Record<string, LaneReport> {
    const unused = { waiting: 0, present: 0, joined: 0, admitted: 0, lapsed: 0, waitSeconds: null };
    const reports: Record<string, LaneReport> = {};
    for (const lane of this.#all) {
      const { state } = lane;
      reports[state.name] = lane.report(Number(this.#shareOf(state).toFixed(4)));
    }
    for (const [name, { share }] of Object.entries(this.#rules.lanes)) {
      if (!Object.hasOwn(reports, name)) reports[name] = { share, ...unused };
    }
    return reports;
  }

  #configuredShare(name: string): number | undefined {
    return this.isConfigured(name) ? this.#rules.lanes[name]?.share : undefined;
  }

  /** A lane that was removed from the config keeps its last share until it is empty. */
  #shareOf({ name, share, called, issued }: LaneState): number {
    if (name !== MAIN_LANE && name !== OVERFLOW_LANE) {
      return this.#configuredShare(name) ?? (called < issued ? share : 0);
    }
    const configured = Object.values(this.#rules.lanes).reduce((sum, it) => sum + it.share, 0);
    const rest = Math.max(MIN_SHARE, 1 - configured);
    if (name === OVERFLOW_LANE) return rest * ADDRESS_SHARE;
    return this.find(OVERFLOW_LANE)?.hasUncalled === true ? rest * (1 - ADDRESS_SHARE) : rest;
  }

  #callableThrough({ state, calledPlaces }: Lane): number {
    if (state.name !== OVERFLOW_LANE) return state.issued;
    // Calling more would only add to those who are called but must wait for their address's share.
    if (calledPlaces.deferredCount > 0 && this.othersWait) return state.called;
    return callableThrough(this.#state.overflowGroups, this.main.state.called);
  }

  /** The order of joining means nothing after a shuffle, so all early overflow tickets go last. */
  #putEarlyOverflowLast({ earlyAfter, issued }: LaneState): void {
    const before = this.#state.overflowGroups.filter(({ through }) => through <= (earlyAfter ?? 0));
    this.#state.overflowGroups = [...before, { through: issued, behind: this.main.state.issued }];
  }
}
