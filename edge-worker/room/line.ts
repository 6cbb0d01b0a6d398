import type { RoomRules } from "../settings.ts";
import { afterTaking, tokensIn } from "./bucket.ts";
import { CalledPlaces } from "./called-places.ts";
import type { Conditions } from "./conditions.ts";
import { advanceCursor } from "./cursor.ts";
import type { JoinResult, OperationResult, SlotForecast, Ticket } from "./messages.ts";
import { Passes } from "./passes.ts";
import { placeOf } from "./shuffle.ts";
import { type RoomState, waitingIn } from "./state.ts";
import type { Sql } from "./storage.ts";
import { Turnover } from "./turnover.ts";
import { WaitTimes } from "./wait-times.ts";

const SWEEP_EVERY_MS = 250;

/** Decides who is called and who is admitted. Only this class enforces the rate and `maxActive`. */
export class Line {
  readonly passes: Passes;
  readonly calledPlaces: CalledPlaces;
  readonly waitTimes = new WaitTimes();
  readonly #turnover = new Turnover();
  readonly #state: RoomState;
  readonly #rules: RoomRules;
  #sweptAtMs = -Infinity;

  constructor(sql: Sql, state: RoomState, rules: RoomRules) {
    this.passes = new Passes(sql, state, rules, this.#turnover);
    this.calledPlaces = new CalledPlaces(sql, state, this.#turnover);
    this.#state = state;
    this.#rules = rules;
  }

  get somebodyWaits(): boolean {
    return this.#state.called < this.#state.issued || this.calledPlaces.blockedCount > 0;
  }

  advance(elapsedMs: number, { nowMs, admitPerSecond, stopped }: Conditions): void {
    const state = this.#state;
    const isMoving = stopped === undefined && waitingIn(state) > 0;
    if (isMoving) state.claimClockMs += elapsedMs;
    this.#turnover.advance(elapsedMs / 1000);
    if (nowMs - this.#sweptAtMs >= SWEEP_EVERY_MS) {
      this.#sweptAtMs = nowMs;
      this.passes.sweep(nowMs);
      this.calledPlaces.sweep(this.#rules.claimWindowMs);
    }
    if (!isMoving || state.called === state.issued) return;
    // Blocked visitors are admitted in any order, so calling stops while many are blocked.
    const hasManyBlocked = this.calledPlaces.blockedCount > Math.max(1, admitPerSecond);
    const maxCalls = hasManyBlocked ? 0 : this.#unclaimedSlots();
    advanceCursor(state, admitPerSecond, elapsedMs / 1000, maxCalls);
  }

  /** `undefined` while `maxActive` has a slot for everyone in line, and for the next to join. */
  forecastSlots(nowMs: number): SlotForecast | undefined {
    const { issued, called, activePasses } = this.#state;
    const { maxActive: count, passTtlMs, renewUpToMs = passTtlMs } = this.#rules;
    const free = this.#unclaimedSlots();
    if (count === undefined || issued - called < free) return undefined;
    const passTtlSeconds = passTtlMs / 1000;
    const [first = passTtlSeconds, last = passTtlSeconds] = this.passes.secondsToExpiries(nowMs);
    return {
      count,
      free,
      firstExpirySeconds: first,
      // Slots that are empty now are about to be taken for a whole passTtl.
      lastExpirySeconds: activePasses < count ? passTtlSeconds : last,
      passTtlSeconds,
      longestStaySeconds: Math.max(passTtlMs, renewUpToMs) / 1000,
      ...this.#turnover.rates,
    };
  }

  join(conditions: Conditions): JoinResult {
    const state = this.#state;
    if (conditions.stopped === "ended") return "no";
    if (conditions.isEarly) state.earlyAfter ??= state.issued;
    if (state.called === state.issued) {
      // A new line starts with no burst of calls. A room that admits under one a second keeps the
      // credit that it earned while idle, so its first visitor is called within a second.
      state.credit = Math.max(0, this.#tokens(conditions) - conditions.admitPerSecond);
      state.extraCalls = 0;
      state.recent = { called: 0, offered: 0 };
    }
    return ++state.issued;
  }

  /** In shadow mode everyone gets a pass, and those who would have had to wait are counted. */
  walkIn(conditions: Conditions, shadow: boolean): OperationResult {
    const { expected, activePasses, totals } = this.#state;
    // A client that drops its pass wastes the slot, so the upper half of `maxActive` needs a
    // ticket.
    const isUnderHalfFull = activePasses < (this.#rules.maxActive ?? Infinity) / 2;
    // Tokens and slots are kept for the called visitors who are on their way.
    const mayEnter =
      isUnderHalfFull && !this.somebodyWaits && this.#hasCapacityFor(expected + 1, conditions);
    if (mayEnter) this.#takeToken(conditions);
    else if (shadow) totals.shadowQueued += 1;
    else return "no";
    totals.walkedIn += 1;
    return this.passes.issue(-totals.walkedIn, conditions.nowMs);
  }

  /** Exchanges a ticket for a pass. A repeat returns the same pass for as long as that is live. */
  redeem(ticket: Ticket, conditions: Conditions, peek: boolean): OperationResult {
    const state = this.#state;
    if (ticket.line !== state.line || ticket.number <= state.voidThrough) return "lapsed";
    const place = placeOf(ticket.number, state.shuffles);
    if (place > state.called) return "no";
    const existing = this.passes.live(place, conditions.nowMs);
    if (existing !== undefined) return peek ? "yes" : existing;
    const placeState = this.calledPlaces.stateOf(place);
    if (placeState === "over") return "lapsed";
    if (peek) return "yes";
    if (conditions.stopped !== undefined) return "no";
    if (!this.#hasCapacityFor(1, conditions)) {
      this.calledPlaces.block(place, placeState);
      return "no";
    }
    this.#takeToken(conditions);
    this.calledPlaces.redeem(place, placeState);
    this.waitTimes.add(conditions.nowMs - ticket.joinedAtMs);
    return this.passes.issue(place, conditions.nowMs);
  }

  #hasCapacityFor(visitors: number, conditions: Conditions): boolean {
    return (
      conditions.stopped === undefined &&
      Math.min(this.#tokens(conditions), this.#freeSlots()) >= visitors
    );
  }

  #freeSlots(): number {
    return Math.max(0, (this.#rules.maxActive ?? Infinity) - this.#state.activePasses);
  }

  #unclaimedSlots(): number {
    return Math.max(0, this.#freeSlots() - this.#state.expected - this.calledPlaces.blockedCount);
  }

  #tokens({ admitPerSecond, nowMs }: Conditions): number {
    return tokensIn(this.#state.bucket, admitPerSecond, nowMs);
  }

  #takeToken({ admitPerSecond, nowMs }: Conditions): void {
    this.#state.bucket = afterTaking(1, this.#state.bucket, admitPerSecond, nowMs);
  }
}
