import type { RoomCommand, RoomRate, RoomReport } from "../../contracts/messages/room.ts";
import { Pacer } from "../relay/pacer.ts";
import type { RoomRules } from "../settings.ts";
import { JoinLimit } from "./join-limit.ts";
import { afterTaking } from "./bucket.ts";
import { type Conditions, conditionsAt, deployedDefaults } from "./conditions.ts";
import { expectedSpeed } from "./cursor.ts";
import { Line } from "./line.ts";
import type { Answer, Ask, Reply, Snapshot } from "./messages.ts";
import { SentForms } from "./sent-forms.ts";
import { newRoomState, type RoomState, waitingIn } from "./state.ts";
import { type Sql, Storage } from "./storage.ts";

/** A longer silence is an outage of ours, which must neither lapse nor call anyone. */
const MAX_STEP_MS = 2000;
const SHUFFLES_KEPT = 8;

export type Order = RoomCommand | ({ action: "rate" } & RoomRate);

export interface Account {
  report: Omit<RoomReport, "keyFingerprints">;
  snapshot: Snapshot;
}

/**
 * One room: the only writer of its line. Every method is synchronous and stores what it changed,
 * so a caller that wraps it in a transaction answers only with what is durable.
 */
export class Room {
  readonly #rules: RoomRules;
  readonly #randomUint32: () => number;
  readonly #storage: Storage;
  readonly #state: RoomState;
  readonly #line: Line;
  readonly #joinLimit: JoinLimit;
  readonly #sentForms: SentForms;
  readonly #pacer = new Pacer();
  /** Not stored, so the time that the room was down for is never counted. */
  #lastMs: number | undefined;
  #calls = 0;

  constructor(sql: Sql, rules: RoomRules, randomUint32: () => number) {
    this.#rules = rules;
    this.#randomUint32 = randomUint32;
    this.#storage = new Storage(sql);
    const word = (): string => randomUint32().toString(36);
    this.#state = this.#storage.load() ?? newRoomState(word() + word());
    this.#line = new Line(sql, this.#state, rules);
    this.#joinLimit = new JoinLimit(rules.joinsPerAddress);
    this.#sentForms = new SentForms(sql);
  }

  exchange(caller: string, asks: Ask[], nowMs: number): Reply {
    this.#calls += 1;
    const now = this.#advance(nowMs);
    const answers = asks.map((ask) => this.#answer(ask, now));
    this.#storage.save(this.#state);
    return { answers, snapshot: this.#snapshot(now), paceMs: this.#pacer.paceFor(caller, nowMs) };
  }

  /** Keeps the line moving while nobody calls. */
  tick(nowMs: number): void {
    this.#advance(nowMs);
    this.#storage.save(this.#state);
  }

  /** When a tick is next needed, if at all. */
  nextTickMs(nowMs: number): number | undefined {
    if (waitingIn(this.#state) === 0) return undefined;
    const { stopped } = conditionsAt(nowMs, this.#state, this.#rules);
    if (stopped === "early") return this.#rules.schedule.opensAtMs;
    return stopped === undefined ? nowMs + 1000 : undefined;
  }

  obey(order: Order, nowMs: number): Account {
    const state = this.#state;
    const before = this.#advance(nowMs);
    if (order.action === "rate") {
      // What the bucket earned at the old rate is settled before the new one applies.
      state.bucket = afterTaking(0, state.bucket, before.admitPerSecond, before.nowMs);
      state.told = { ...order, atMs: before.nowMs, replaced: deployedDefaults(this.#rules) };
      state.campaignClosed = order.campaignClosed ?? state.campaignClosed;
    } else if (order.action === "notice") {
      state.notice = order.text || null;
    } else if (order.action === "reset") {
      this.#reset();
    } else {
      state.paused = order.action === "pause";
    }
    state.waitSeconds = this.#line.waits.percentiles() ?? state.waitSeconds;
    this.#storage.save(state);
    const snapshot = this.#snapshot(conditionsAt(before.nowMs, state, this.#rules));
    return { report: this.#report(snapshot), snapshot };
  }

  #advance(clockMs: number): Conditions {
    const state = this.#state;
    const nowMs = Math.max(clockMs, this.#lastMs ?? state.bucket.atMs);
    const now = conditionsAt(nowMs, state, this.#rules);
    let elapsedMs = Math.min(MAX_STEP_MS, nowMs - (this.#lastMs ?? nowMs));
    this.#lastMs = nowMs;
    // Those who were left at the end must not stand ahead of the next opening's line.
    if (nowMs >= (state.endsAtMs ?? Infinity) && waitingIn(state) > 0) this.#reset();
    state.endsAtMs = this.#rules.schedule.endsAtMs;
    if (state.earlyAfter !== null && !now.isEarly) {
      const shuffle = {
        after: state.earlyAfter,
        through: state.issued,
        seed: this.#randomUint32(),
      };
      state.shuffles = [...state.shuffles, shuffle].slice(-SHUFFLES_KEPT);
      state.earlyAfter = null;
      elapsedMs = 0;
    }
    this.#line.advance(elapsedMs, now);
    return now;
  }

  #reset(): void {
    this.#line.turns.voidAll();
    this.#state.earlyAfter = null;
  }

  #answer(ask: Ask, now: Conditions): Answer {
    const line = this.#line;
    switch (ask.kind) {
      case "join":
        if (ask.address !== undefined && !this.#joinLimit.allows(ask.address, now.nowMs)) {
          return "tooManyJoins";
        }
        return line.join(now);
      case "walkIn":
        return line.walkIn(now, ask.shadow);
      case "bypassed":
        this.#state.bypassed = (this.#state.bypassed ?? 0) + 1;
        return "yes";
      case "redeem":
      case "peek":
        return line.redeem(ask.ticket, now, ask.kind === "peek");
      case "renew":
        if (line.passes.hasEnded(ask.admission)) return "lapsed";
        return line.passes.renew(ask.admission, now.nowMs) ?? "no";
      case "end":
        line.passes.end(ask.admission);
        return "lapsed";
      case "check":
        return line.passes.hasEnded(ask.admission) ? "lapsed" : "yes";
      case "claimForm":
        return this.#sentForms.claim(ask.formId, now.nowMs) ? "yes" : "alreadySent";
      case "releaseForm":
        this.#sentForms.release(ask.formId);
        return "yes";
      default:
        return "no";
    }
  }

  #snapshot({ nowMs, mode, admitPerSecond, isEarly, stopped }: Conditions): Snapshot {
    const state = this.#state;
    const { schedule } = this.#rules;
    return {
      atMs: nowMs,
      line: state.line,
      phase: stopped ?? (this.#line.somebodyWaits ? "queueing" : "open"),
      mode,
      called: state.called,
      lapsedThrough: state.lapsedThrough,
      voidThrough: state.voidThrough,
      shuffles: state.shuffles,
      admitPerSecond,
      placesPerSecond: expectedSpeed(state, admitPerSecond),
      slots: this.#line.forecastSlots(nowMs),
      opensAtMs: isEarly ? (schedule.opensAtMs ?? null) : null,
      notice: state.notice,
      campaignClosed: state.campaignClosed,
      hasEndedPasses: state.endedPasses > 0,
    };
  }

  #report({ phase, mode, admitPerSecond, atMs }: Snapshot): Account["report"] {
    const state = this.#state;
    const { shadowQueued, ...totals } = state.totals;
    return {
      state: phase === "early" ? "queueing" : phase,
      waiting: waitingIn(state),
      totals: { joined: state.issued, ...totals, bypassed: state.bypassed ?? 0 },
      active: this.#rules.maxActive === undefined ? null : state.activePasses,
      waitSeconds: state.waitSeconds,
      admitPerSecond,
      notice: state.notice,
      campaignClosed: state.campaignClosed,
      shadowQueued,
      calls: this.#calls,
      mode,
      nowMs: atMs,
      configVersion: this.#rules.configVersion,
    };
  }
}
