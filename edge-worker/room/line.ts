import type { RoomRules } from "../settings.ts";
import { afterTaking, tokensIn } from "./bucket.ts";
import type { Conditions } from "./conditions.ts";
import { advanceCursor } from "./cursor.ts";
import type { Answer, SlotForecast, Ticket } from "./messages.ts";
import { Passes } from "./passes.ts";
import { placeOf } from "./shuffle.ts";
import { type RoomState, waitingIn } from "./state.ts";
import type { Sql } from "./storage.ts";
import { Turnover } from "./turnover.ts";
import { Turns } from "./turns.ts";
import { Waits } from "./waits.ts";

const SWEEP_EVERY_MS = 250;

/** Who is called and who gets in. The rate and the cap are enforced here and nowhere else. */
export class Line {
  readonly passes: Passes;
  readonly turns: Turns;
  readonly waits = new Waits();
  readonly #turnover = new Turnover();
  readonly #state: RoomState;
  readonly #rules: RoomRules;
  #sweptAtMs = -Infinity;

  constructor(sql: Sql, state: RoomState, rules: RoomRules) {
    this.passes = new Passes(sql, state, rules, this.#turnover);
    this.turns = new Turns(sql, state, this.#turnover);
    this.#state = state;
    this.#rules = rules;
  }

  get somebodyWaits(): boolean {
    return this.#state.called < this.#state.issued || this.turns.pressing > 0;
  }

  advance(elapsedMs: number, { nowMs, admitPerSecond, stopped }: Conditions): void {
    const state = this.#state;
    const isMoving = stopped === undefined && waitingIn(state) > 0;
    if (isMoving) state.claimClockMs += elapsedMs;
    this.#turnover.advance(elapsedMs / 1000);
    if (nowMs - this.#sweptAtMs >= SWEEP_EVERY_MS) {
      this.#sweptAtMs = nowMs;
      this.passes.sweep(nowMs);
      this.turns.sweep(this.#rules.claimWindowMs);
    }
    if (!isMoving || state.called === state.issued) return;
    // Those held at the door get in in any order, so the cursor lets no crowd gather there.
    const doorIsCrowded = this.turns.pressing > Math.max(1, admitPerSecond);
    const room = doorIsCrowded ? 0 : this.#unclaimedSlots();
    advanceCursor(state, admitPerSecond, elapsedMs / 1000, room);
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

  join(now: Conditions): Answer {
    const state = this.#state;
    if (now.stopped === "ended") return "no";
    if (now.isEarly) state.earlyAfter ??= state.issued;
    if (state.called === state.issued) {
      // A new line starts with no burst of calls, but an idle slow room calls within a second.
      state.credit = Math.max(0, this.#tokens(now) - now.admitPerSecond);
      state.owed = 0;
      state.recent = { called: 0, offered: 0 };
    }
    return ++state.issued;
  }

  /** In shadow mode everyone gets a pass, and those who would have had to wait are counted. */
  walkIn(now: Conditions, shadow: boolean): Answer {
    const { expected, activePasses, totals } = this.#state;
    // A client that drops its pass wastes the slot, so the upper half of a cap is for ticket holders.
    const isRoomy = activePasses < (this.#rules.maxActive ?? Infinity) / 2;
    // Tokens and slots are kept for the called visitors who are on their way.
    const mayEnter = isRoomy && !this.somebodyWaits && this.#hasRoomFor(expected + 1, now);
    if (mayEnter) this.#takeToken(now);
    else if (shadow) totals.shadowQueued += 1;
    else return "no";
    return this.passes.issue(-++totals.walkedIn, now.nowMs);
  }

  /** A ticket buys one pass, and gets that same pass for as long as it is live. */
  redeem(ticket: Ticket, now: Conditions, peek: boolean): Answer {
    const state = this.#state;
    if (ticket.line !== state.line || ticket.number <= state.voidThrough) return "lapsed";
    const place = placeOf(ticket.number, state.shuffles);
    if (place > state.called) return "no";
    const bought = this.passes.live(place, now.nowMs);
    if (bought !== undefined) return peek ? "yes" : bought;
    const turn = this.turns.of(place);
    if (turn === "over") return "lapsed";
    if (peek) return "yes";
    if (now.stopped !== undefined) return "no";
    if (!this.#hasRoomFor(1, now)) {
      this.turns.hold(place, turn);
      return "no";
    }
    this.#takeToken(now);
    this.turns.redeem(place, turn);
    this.waits.add(now.nowMs - ticket.joinedAtMs);
    return this.passes.issue(place, now.nowMs);
  }

  #hasRoomFor(visitors: number, now: Conditions): boolean {
    return now.stopped === undefined && Math.min(this.#tokens(now), this.#freeSlots()) >= visitors;
  }

  #freeSlots(): number {
    return Math.max(0, (this.#rules.maxActive ?? Infinity) - this.#state.activePasses);
  }

  #unclaimedSlots(): number {
    return Math.max(0, this.#freeSlots() - this.#state.expected - this.turns.pressing);
  }

  #tokens({ admitPerSecond, nowMs }: Conditions): number {
    return tokensIn(this.#state.bucket, admitPerSecond, nowMs);
  }

  #takeToken({ admitPerSecond, nowMs }: Conditions): void {
    this.#state.bucket = afterTaking(1, this.#state.bucket, admitPerSecond, nowMs);
  }
}
