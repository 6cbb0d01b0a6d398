import { MAIN_LANE, OVERFLOW_LANE } from "../../contracts/messages/lanes.ts";
import type { RoomRules } from "../settings.ts";
import { Accounts } from "./accounts.ts";
import { AddressShare, hashAddress } from "./address-share.ts";
import { afterTaking, tokensIn } from "./bucket.ts";
import type { Conditions } from "./conditions.ts";
import { makeDueCalls } from "./cursor.ts";
import type { Lane } from "./lane.ts";
import { Lanes } from "./lanes.ts";
import type { Invitee, Newcomer, OperationResult, SlotForecast, Ticket } from "./messages.ts";
import { Passes } from "./passes.ts";
import { placeOf } from "./shuffle.ts";
import { type RoomState, waitingIn } from "./state.ts";
import type { Sql } from "./storage.ts";
import { Turnover } from "./turnover.ts";
import { WaitTimes } from "./wait-times.ts";

const SWEEP_EVERY_MS = 250;
/**
 * For this long after anyone had to join, an address over its share cannot walk in. It would take
 * every token as it came, and so make everyone else wait.
 */
const CROWDED_FOR_MS = 60_000;

/**
 * Decides who joins which lane, when the lanes call, and who is admitted. Only this class enforces
 * the rate, `maxActive` and the address share.
 */
export class Line {
  readonly passes: Passes;
  readonly lanes: Lanes;
  readonly waitTimes = new WaitTimes();
  readonly #turnover = new Turnover();
  readonly #accounts: Accounts;
  /** Sends an address's surplus to the overflow lane as it joins, so that positions are true. */
  readonly #ticketShare: AddressShare;
  /** Holds the share where tickets alone do not, as when most others have left. */
  readonly #admissionShare: AddressShare;
  readonly #state: RoomState;
  readonly #rules: RoomRules;
  readonly #randomUint32: () => number;
  #sweptAtMs = -Infinity;
  #crowdedUntilMs = -Infinity;

  constructor(sql: Sql, state: RoomState, rules: RoomRules, randomUint32: () => number) {
    this.passes = new Passes(sql, state, rules, this.#turnover);
    this.lanes = new Lanes(sql, state, rules, this.#turnover);
    this.#accounts = new Accounts(sql);
    this.#ticketShare = new AddressShare((state.ticketShare ??= { total: 0, lowBuckets: [] }));
    this.#admissionShare = new AddressShare(
      (state.admissionShare ??= { total: 0, lowBuckets: [] }),
    );
    this.#state = state;
    this.#rules = rules;
    this.#randomUint32 = randomUint32;
  }

  get somebodyWaits(): boolean {
    const { lanes } = this;
    const held = lanes.sum(
      ({ calledPlaces }) => calledPlaces.blockedCount + calledPlaces.deferredCount,
    );
    return lanes.hasUncalled || held > 0;
  }

  advance(elapsedMs: number, { nowMs, admitPerSecond, stopped }: Conditions): void {
    const state = this.#state;
    const { lanes } = this;
    const isMoving = stopped === undefined && waitingIn(state) > 0;
    if (isMoving) state.claimClockMs += elapsedMs;
    this.#turnover.advance(elapsedMs / 1000);
    lanes.advance(elapsedMs);
    if (nowMs - this.#sweptAtMs >= SWEEP_EVERY_MS) {
      this.#sweptAtMs = nowMs;
      this.passes.sweep(nowMs);
      lanes.sweep();
    }
    if (!isMoving || !lanes.hasUncalled) return;
    // Calling more people while many are blocked would only tell them too soon that it is their turn.
    const hasManyBlocked = this.#blockedCount() > Math.max(1, admitPerSecond);
    const maxCalls = hasManyBlocked ? 0 : this.#unclaimedSlots();
    makeDueCalls(state, admitPerSecond, elapsedMs / 1000, (due) =>
      lanes.call(Math.min(due, maxCalls)),
    );
  }

  /** `undefined` while `maxActive` has a slot for everyone in line, and for the next to join. */
  forecastSlots(nowMs: number): SlotForecast | undefined {
    const { activePasses } = this.#state;
    const { maxActive: count, passTtlMs, renewUpToMs = passTtlMs } = this.#rules;
    const free = this.#unclaimedSlots();
    const present = this.lanes.sum((lane) => lane.presentUncalled);
    if (count === undefined || present < free) return undefined;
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

  /** An account that has a live ticket gets that ticket again. */
  join(newcomer: Newcomer, conditions: Conditions): Ticket | "no" {
    if (conditions.stopped === "ended") return "no";
    const held = this.#ticketOf(newcomer.invitee, conditions);
    if (held !== undefined) return held;
    if (!this.lanes.hasUncalled) this.#beginLine(conditions);
    const ticket = this.#issueTicket(newcomer, conditions);
    if (ticket.lane !== OVERFLOW_LANE) this.#crowdedUntilMs = conditions.nowMs + CROWDED_FOR_MS;
    return ticket;
  }

  /** In shadow mode everyone gets a pass, and those who would have had to wait are counted. */
  walkIn(newcomer: Newcomer, conditions: Conditions, shadow: boolean): OperationResult {
    if (newcomer.invitee !== undefined && !shadow) return this.#walkInInvited(newcomer, conditions);
    const { totals } = this.#state;
    const addressHash = this.#addressHashOf(newcomer);
    const isOverShare =
      conditions.nowMs < this.#crowdedUntilMs && this.#admissionShare.isUsedUp(addressHash);
    if (!isOverShare && this.#hasRoomForWalkIn(conditions)) this.#takeToken(conditions);
    else if (shadow) totals.shadowQueued += 1;
    else return "no";
    this.#ticketShare.count(addressHash);
    this.#admissionShare.count(addressHash);
    totals.walkedIn += 1;
    return this.passes.issue(-totals.walkedIn, conditions.nowMs);
  }

  /** Exchanges a ticket for a pass. A repeat returns the same pass for as long as that is live. */
  redeem(ticket: Ticket, conditions: Conditions, peek: boolean): OperationResult {
    const lane = ticket.line === this.#state.line ? this.lanes.find(ticket.lane) : undefined;
    if (lane === undefined || ticket.number <= lane.state.voidThrough) return "lapsed";
    const { state, calledPlaces } = lane;
    const place = placeOf(ticket.number, state.shuffles);
    if (place > state.called) return "no";
    const existing = this.passes.live(calledPlaces.keyOf(place), conditions.nowMs);
    if (existing !== undefined) return peek ? "yes" : existing;
    const placeState = calledPlaces.stateOf(place);
    if (placeState === "over") return "lapsed";
    if (peek) return "yes";
    if (conditions.stopped !== undefined) return "no";
    if (this.#admissionShare.isUsedUp(ticket.addressHash) && this.lanes.othersWait) {
      calledPlaces.defer(place, placeState);
      return "no";
    }
    if (!calledPlaces.isInTurn(place, this.#freeAdmissions(conditions))) {
      calledPlaces.block(place, placeState);
      return "no";
    }
    this.#takeToken(conditions);
    this.#admissionShare.count(ticket.addressHash);
    calledPlaces.redeem(place, placeState);
    for (const times of [this.waitTimes, lane.waitTimes])
      times.add(conditions.nowMs - ticket.joinedAtMs);
    return this.passes.issue(calledPlaces.keyOf(place), conditions.nowMs);
  }

  /** An invited visitor walks in on a ticket that is called at once, so the account has one pass. */
  #walkInInvited(newcomer: Newcomer, conditions: Conditions): OperationResult {
    let ticket = this.#ticketOf(newcomer.invitee, conditions);
    if (ticket === undefined) {
      if (!this.#hasRoomForWalkIn(conditions)) return "no";
      ticket = this.#issueTicket(newcomer, conditions);
      this.lanes.call(1);
    }
    return this.redeem(ticket, conditions, false);
  }

  #ticketOf(invitee: Invitee | undefined, conditions: Conditions): Ticket | undefined {
    const ticket = invitee && this.#accounts.ticketOf(invitee.account);
    return ticket !== undefined && this.#isLive(ticket, conditions) ? ticket : undefined;
  }

  /** Whether the ticket holds a place, or was exchanged for a pass that is still live. */
  #isLive(ticket: Ticket, conditions: Conditions): boolean {
    return this.redeem(ticket, conditions, true) !== "lapsed";
  }

  /**
   * A new line starts with no burst of calls. A room that admits under one a second keeps the
   * credit that it earned while idle, so its first visitor is called within a second.
   */
  #beginLine(conditions: Conditions): void {
    const state = this.#state;
    state.credit = Math.max(0, this.#tokens(conditions) - conditions.admitPerSecond);
    state.extraCalls = 0;
    state.recent = { called: 0, offered: 0 };
  }

  #issueTicket(newcomer: Newcomer, conditions: Conditions): Ticket {
    const { invitee } = newcomer;
    const addressHash = this.#addressHashOf(newcomer);
    const lane = this.#laneFor(invitee, addressHash);
    if (lane === this.lanes.main) this.#ticketShare.count(addressHash);
    const number = this.lanes.join(lane, conditions.isEarly);
    const ticket: Ticket = {
      line: this.#state.line,
      lane: lane.ticketName,
      number,
      joinedAtMs: conditions.nowMs,
      joinedAtPosition: lane.presentUncalled,
      addressHash,
      invited: invitee && true,
    };
    if (invitee !== undefined) {
      this.#accounts.deleteSome((stored) => !this.#isLive(stored, conditions));
      this.#accounts.set(invitee.account, ticket);
    }
    return ticket;
  }

  #laneFor(invitee: Invitee | undefined, addressHash: number | undefined): Lane {
    if (this.#ticketShare.isUsedUp(addressHash)) return this.lanes.findOrAdd(OVERFLOW_LANE);
    const name = invitee?.lane ?? MAIN_LANE;
    return this.lanes.isConfigured(name) ? this.lanes.findOrAdd(name) : this.lanes.main;
  }

  /** `undefined` for those who are exempt from the address share: invited visitors and loopback. */
  #addressHashOf({ address, invitee }: Newcomer): number | undefined {
    if (address === undefined || invitee !== undefined) return undefined;
    return hashAddress(address, (this.#state.addressKey ??= this.#randomUint32()));
  }

  #hasRoomForWalkIn(conditions: Conditions): boolean {
    // A client that drops its pass wastes the slot, so the upper half of `maxActive` needs a
    // ticket.
    const isUnderHalfFull = this.#state.activePasses < (this.#rules.maxActive ?? Infinity) / 2;
    // Tokens and slots are kept for the called visitors who are on their way.
    return (
      isUnderHalfFull &&
      !this.somebodyWaits &&
      this.#freeAdmissions(conditions) >= this.#expectedCount() + 1
    );
  }

  #expectedCount(): number {
    return this.lanes.sum(({ calledPlaces }) => calledPlaces.expectedCount);
  }

  #blockedCount(): number {
    return this.lanes.sum(({ calledPlaces }) => calledPlaces.blockedCount);
  }

  #freeAdmissions(conditions: Conditions): number {
    if (conditions.stopped !== undefined) return 0;
    return Math.min(this.#tokens(conditions), this.#freeSlots());
  }

  #freeSlots(): number {
    return Math.max(0, (this.#rules.maxActive ?? Infinity) - this.#state.activePasses);
  }

  #unclaimedSlots(): number {
    return Math.max(0, this.#freeSlots() - this.#expectedCount() - this.#blockedCount());
  }

  #tokens({ admitPerSecond, nowMs }: Conditions): number {
    return tokensIn(this.#state.bucket, admitPerSecond, nowMs);
  }

  #takeToken({ admitPerSecond, nowMs }: Conditions): void {
    this.#state.bucket = afterTaking(1, this.#state.bucket, admitPerSecond, nowMs);
  }
}
