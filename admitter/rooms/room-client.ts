import { edgeControlUrl } from "../../contracts/config/edge.ts";
import { messageOf } from "../../contracts/errors.ts";
import type { LiveSettings } from "../../contracts/live-settings.ts";
import {
  type RoomCall,
  type RoomCommand,
  roomControlPath,
  type RoomRate,
  type RoomReport,
  roomReportSchema,
} from "../../contracts/messages/room.ts";
import { joinUrl } from "../../service/http/outgoing.ts";
import type { ServiceContext } from "../../service/service.ts";
import { fetchJson } from "../fetch-json.ts";

export interface EdgeContext {
  context: ServiceContext;
  controlKey: string;
  stopping: AbortSignal;
}

interface RoomResponse {
  report: RoomReport;
  /** When it arrived, by our wall clock and by our monotonic clock. */
  atMs: number;
  elapsedMs: number;
}

/** Rates over a shorter span are too noisy, so such a span is counted with the next one. */
const MIN_SPAN_MS = 500;

/** Calls one room's control API, and keeps its latest report. */
export class RoomClient {
  readonly #name: string;
  readonly #edgeContext: EdgeContext;
  #calls = 0;
  #newestCall = 0;
  #measured: RoomResponse | null = null;
  lastResponse: RoomResponse | null = null;
  problem: string | null = "it has not answered yet";
  /** Why the room runs other live settings than the config file's, or null. */
  settingsProblem: string | null = null;
  /** These keep their values while the room is not answering, because it continues to admit. */
  flow = { arrivalsPerSecond: 0, admittedPerSecond: 0 };

  constructor(name: string, edgeContext: EdgeContext) {
    this.#name = name;
    this.#edgeContext = edgeContext;
  }

  async #post(path: RoomCall, body: RoomRate | RoomCommand | LiveSettings): Promise<RoomReport> {
    const { context, controlKey, stopping } = this.#edgeContext;
    const edgeUrl = edgeControlUrl(context.loaded().config.edge);
    if (edgeUrl === undefined) throw new Error("edge.url is not set");
    const url = joinUrl(edgeUrl, roomControlPath(this.#name, path));
    const request = { url, token: controlKey, body, signal: stopping };
    const report = await fetchJson(roomReportSchema, request);
    // Until the Worker is upgraded too, it reports a pause or an end only as its state.
    const { state, heldBy } = report;
    return { ...report, heldBy: state === "paused" || state === "ended" ? state : heldBy };
  }

  /** Responses may arrive out of order, so one to an older call must not replace a newer one. */
  #recordOutcome(callNumber: number, outcome: RoomReport | string): void {
    if (callNumber < this.#newestCall || this.#edgeContext.stopping.aborted) return;
    this.#newestCall = callNumber;
    const problem = typeof outcome === "string" ? outcome : null;
    if (problem !== this.problem) {
      const { log } = this.#edgeContext.context;
      if (problem === null) log.info({ room: this.#name }, "a room is answering");
      else log.warn({ room: this.#name, problem }, "a room is not answering");
    }
    this.problem = problem;
    if (typeof outcome === "string") return;
    this.lastResponse = { report: outcome, atMs: Date.now(), elapsedMs: performance.now() };
  }

  /**
   * Sends the rate, and then the live settings if the room turns out to have others. Never rejects:
   * a failure shows in `problem` or `settingsProblem`.
   */
  async sendRate(rate: RoomRate, settings: LiveSettings): Promise<void> {
    const callNumber = ++this.#calls;
    const outcome = await this.#post("rate", rate).catch(messageOf);
    this.#recordOutcome(callNumber, outcome);
    // A late answer must not send settings that the config file has replaced since.
    if (typeof outcome === "string" || callNumber < this.#newestCall) return;
    // A Worker that reports no version cannot take settings. `surgegate status` asks for a deploy.
    const isUpToDate = (outcome.settingsVersion ?? settings.version) === settings.version;
    if (isUpToDate) this.settingsProblem = null;
    else await this.#sendSettings(settings);
  }

  async #sendSettings(settings: LiveSettings): Promise<void> {
    const { log } = this.#edgeContext.context;
    const room = this.#name;
    const callNumber = ++this.#calls;
    const outcome = await this.#post("settings", settings).catch(messageOf);
    if (typeof outcome !== "string") {
      log.info({ room, settingsVersion: settings.version }, "a room took new live settings");
      this.#recordOutcome(callNumber, outcome);
    } else if (outcome !== this.settingsProblem) {
      log.warn({ room, problem: outcome }, "a room did not take the live settings");
    }
    this.settingsProblem = typeof outcome === "string" ? outcome : null;
  }

  async command(command: RoomCommand): Promise<void> {
    const report = await this.#post("commands", command);
    this.#recordOutcome(++this.#calls, report);
  }

  /** Brings `flow` up to date. Called once a second. */
  measure(): void {
    const before = this.#measured;
    const now = this.lastResponse;
    if (before !== null && now !== null) {
      const spanMs = now.elapsedMs - before.elapsedMs;
      if (spanMs < MIN_SPAN_MS) return;
      const rateOf = (total: keyof RoomReport["totals"]): number =>
        (Math.max(0, now.report.totals[total] - before.report.totals[total]) * 1000) / spanMs;
      this.flow = {
        arrivalsPerSecond: rateOf("joined") + rateOf("walkedIn"),
        admittedPerSecond: rateOf("admitted") + rateOf("walkedIn"),
      };
    }
    this.#measured = now;
  }
}
