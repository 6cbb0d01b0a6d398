import type { LiveSettings } from "../../contracts/live-settings.ts";
import type { RoomCommand, RoomRate, RoomReport } from "../../contracts/messages/room.ts";
import type { RoomRules } from "../settings.ts";
import { afterTaking } from "./bucket.ts";
import { type Conditions, conditionsAt, deployedDefaults, isAdmitterAlive } from "./conditions.ts";
import { expectedSpeed } from "./cursor.ts";
import { JoinLimit } from "./join-limit.ts";
import { Line } from "./line.ts";
import type {
  BatchReply,
  JoinResult,
  Operation,
  OperationResult,
  RoomUpdate,
  Snapshot,
} from "./messages.ts";
import { Pacer } from "./pacer.ts";
import { PassNetworks } from "./pass-networks.ts";
import { SentForms } from "./sent-forms.ts";
import { newRoomState, type RoomState, waitingIn } from "./state.ts";
import { type Sql, Storage } from "./storage.ts";
import { StoredSettings } from "./stored-settings.ts";

/** A longer gap between steps is downtime, during which nobody is called and nobody lapses. */
const MAX_STEP_MS = 2000;

export type ControlCommand =
  | Exclude<RoomCommand, { action: "end" }>
  /** An end is sent as a pause, because an older room would take an unknown action for a resume. */
  | { action: "pause"; ending: RoomState["ending"] }
  | ({ action: "rate" } & RoomRate)
  | { action: "settings"; settings: LiveSettings };

export interface CommandResult extends RoomUpdate {
  report: Omit<RoomReport, "keyFingerprints">;
}

/**
 * One waiting room, and the only writer of its state. Every method is synchronous and stores what
 * it changed, so a caller that wraps it in a transaction answers only with what is durable.
 */
export class Room {
  readonly #rules: RoomRules;
  readonly #randomUint32: () => number;
  readonly #storage: Storage;
  readonly #settings: StoredSettings;
  readonly #state: RoomState;
  readonly #line: Line;
  readonly #joinLimit: JoinLimit;
  readonly #sentForms: SentForms;
  readonly #passNetworks: PassNetworks;
  readonly #pacer = new Pacer();
  /** The time of the last step. It is not stored, so a restart does not count the downtime. */
  #lastMs: number | undefined;
  #calls = 0;

  constructor(sql: Sql, deployed: RoomRules, randomUint32: () => number) {
    const rules = { ...deployed };
    this.#rules = rules;
    this.#randomUint32 = randomUint32;
    this.#storage = new Storage(sql);
    this.#settings = new StoredSettings(sql, rules);
    const randomText = (): string => randomUint32().toString(36);
    this.#state = this.#storage.load() ?? newRoomState(randomText() + randomText());
    this.#line = new Line(sql, this.#state, rules, randomUint32);
    this.#joinLimit = new JoinLimit(rules.joinsPerAddress);
    this.#sentForms = new SentForms(sql);
    this.#passNetworks = new PassNetworks(sql, rules, this.#line.passes);
  }

  exchange(
    caller: string,
    operations: Operation[],
    nowMs: number,
    heldVersion?: string,
  ): BatchReply {
    this.#calls += 1;
    const conditions = this.#advance(nowMs);
    const answers = operations.map((operation) =>
      this.#passNetworks.checkAnswer(operation, this.#perform(operation, conditions), nowMs),
    );
    this.#passNetworks.sweep(nowMs);
    this.#storage.save(this.#state);
    return {
      answers,
      snapshot: this.#snapshot(conditions),
      settings: this.#settings.unlessHeld(heldVersion),
      paceMs: this.#pacer.paceFor(caller, nowMs),
    };
  }

  /** Keeps the line moving while no requests arrive. */
  tick(nowMs: number): void {
    this.#advance(nowMs);
    this.#storage.save(this.#state);
  }

  /** When a tick is next needed, if at all. */
  nextTickMs(nowMs: number): number | undefined {
    if (waitingIn(this.#state) === 0) return undefined;
    const { stopped, opensAtMs } = conditionsAt(nowMs, this.#state, this.#rules);
    if (stopped === "early") return opensAtMs;
    return stopped === undefined ? nowMs + 1000 : undefined;
  }

  applyCommand(command: ControlCommand, nowMs: number, heldVersion?: string): CommandResult {
    const state = this.#state;
    const conditions = this.#advance(nowMs);
    if (command.action === "rate") {
      // What the bucket earned at the old rate is settled before the new one applies.
      state.bucket = afterTaking(0, state.bucket, conditions.admitPerSecond, conditions.nowMs);
      state.admitterRate = {
        ...command,
        atMs: conditions.nowMs,
        replaced: deployedDefaults(this.#rules),
      };
      state.campaignClosed = command.campaignClosed ?? state.campaignClosed;
      this.#settings.confirm();
    } else if (command.action === "settings") {
      this.#settings.replace(command.settings);
    } else if (command.action === "notice") {
      state.notice = command.text || null;
    } else if (command.action === "reset") {
      this.#line.lanes.reset();
    } else if (command.action === "pause") {
      state.paused = true;
      if ("ending" in command) state.ending = command.ending;
    } else if (command.action === "resume") {
      state.paused = false;
      state.ending = undefined;
    }
    const after = this.#advance(nowMs);
    state.waitSeconds = this.#line.waitTimes.percentiles() ?? state.waitSeconds;
    this.#line.lanes.storeWaitPercentiles();
    this.#storage.save(state);
    const snapshot = this.#snapshot(after);
    const settings = this.#settings.unlessHeld(heldVersion);
    return { report: this.#report(snapshot, after), snapshot, settings };
  }

  #advance(clockMs: number): Conditions {
    const state = this.#state;
    const nowMs = Math.max(clockMs, this.#lastMs ?? state.bucket.atMs);
    if (!isAdmitterAlive(nowMs, state)) this.#settings.yieldToNewDeploy();
    const conditions = conditionsAt(nowMs, state, this.#rules);
    let elapsedMs = Math.min(MAX_STEP_MS, nowMs - (this.#lastMs ?? nowMs));
    this.#lastMs = nowMs;
    // Tickets that are left when the room closes are voided, so they do not lead the next opening.
    if (nowMs >= (state.endsAtMs ?? Infinity) && waitingIn(state) > 0) this.#line.lanes.reset();
    state.endsAtMs = conditions.closesAtMs;
    const hasJustOpened =
      !conditions.isEarly && this.#line.lanes.shuffleEarlyArrivals(this.#randomUint32);
    if (hasJustOpened) elapsedMs = 0;
    this.#line.advance(elapsedMs, conditions);
    return conditions;
  }

  #perform(operation: Operation, conditions: Conditions): OperationResult | JoinResult {
    const line = this.#line;
    switch (operation.kind) {
      case "join":
        return this.#join(operation, conditions);
      case "seen":
        line.lanes.noteSeen(operation.lane, operation.numbers);
        return "yes";
      case "walkIn":
        return line.walkIn(operation, conditions, operation.shadow);
      case "bypassed":
        this.#state.bypassed = (this.#state.bypassed ?? 0) + 1;
        return "yes";
      case "redeem":
      case "peek":
        return line.redeem(operation.ticket, conditions, operation.kind === "peek");
      case "renew":
        if (line.passes.hasEnded(operation.admission)) return "lapsed";
        return line.passes.renew(operation.admission, conditions.nowMs) ?? "no";
      case "end":
        line.passes.end(operation.admission);
        // This is the pass's new state, as "check" would report it.
        return "lapsed";
      case "check":
        return line.passes.hasEnded(operation.admission) ? "lapsed" : "yes";
      case "useNetworks":
        return this.#passNetworks.use(operation.admission, operation.networks) ? "yes" : "lapsed";
      case "claimForm":
        return this.#sentForms.claim(operation.formId, conditions.nowMs) ? "yes" : "alreadySent";
      case "releaseForm":
        this.#sentForms.release(operation.formId);
        return "yes";
      default:
        return "no";
    }
  }

  #join(operation: Extract<Operation, { kind: "join" }>, conditions: Conditions): JoinResult {
    const { address, invitee, wantsTicket } = operation;
    const isLimited = address !== undefined && invitee === undefined;
    if (isLimited && !this.#joinLimit.allows(address, conditions.nowMs)) return "tooManyJoins";
    if (wantsTicket) return this.#line.join(operation, conditions);
    // This Worker knows only the main lane, so its joins are left out of the address share.
    this.#line.lanes.outageGuard.noteOlderWorker();
    const ticket = this.#line.join({}, conditions);
    return ticket === "no" ? ticket : ticket.number;
  }

  #snapshot({ nowMs, mode, admitPerSecond, opensAtMs, stopped }: Conditions): Snapshot {
    const state = this.#state;
    return {
      atMs: nowMs,
      line: state.line,
      phase: stopped ?? (this.#line.somebodyWaits ? "queueing" : "open"),
      mode,
      ...this.#line.lanes.snapshot(),
      admitPerSecond,
      placesPerSecond: expectedSpeed(state, admitPerSecond),
      slots: this.#line.forecastSlots(nowMs),
      opensAtMs: stopped === "ended" ? null : (opensAtMs ?? null),
      notice: state.ending?.message ?? state.notice,
      campaignClosed: state.campaignClosed,
      hasEndedPasses: state.endedPasses > 0,
      settingsVersion: this.#rules.settingsVersion,
      leakedPasses: this.#passNetworks.leaked,
    };
  }

  #report(
    { phase, mode, admitPerSecond, atMs }: Snapshot,
    conditions: Conditions,
  ): CommandResult["report"] {
    const state = this.#state;
    const { shadowQueued, walkedIn } = state.totals;
    const lanes = this.#line.lanes.report();
    const sum = (figure: "present" | "joined" | "admitted" | "lapsed"): number =>
      Object.values(lanes).reduce((total, lane) => total + lane[figure], 0);
    const isFull = state.activePasses >= (this.#rules.maxActive ?? Infinity);
    return {
      state: phase === "early" ? "queueing" : phase,
      heldBy: conditions.stopped ?? (isFull ? "full" : null),
      endedBy: conditions.endedBy ?? null,
      endMessage: state.ending?.message ?? null,
      opensAtMs: conditions.opensAtMs ?? null,
      endsAtMs: conditions.endsAtMs ?? null,
      waiting: waitingIn(state),
      present: sum("present"),
      lanes,
      totals: {
        joined: sum("joined"),
        admitted: sum("admitted"),
        lapsed: sum("lapsed"),
        walkedIn,
        bypassed: state.bypassed ?? 0,
      },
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
      settingsVersion: this.#rules.settingsVersion,
    };
  }
}
