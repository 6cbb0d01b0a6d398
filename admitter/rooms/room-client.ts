import { messageOf } from "../../contracts/errors.ts";
import {
  type RoomCommand,
  roomControlPath,
  type RoomRate,
  type RoomReport,
  roomReportSchema,
} from "../../contracts/messages/room.ts";
import type { ServiceContext } from "../../service/service.ts";
import { fetchJson, joinUrl } from "../fetch-json.ts";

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
  /** These keep their values while the room is not answering, because it continues to admit. */
  flow = { arrivalsPerSecond: 0, admittedPerSecond: 0 };

  constructor(name: string, edgeContext: EdgeContext) {
    this.#name = name;
    this.#edgeContext = edgeContext;
  }

  async #post(path: "rate" | "commands", body: RoomRate | RoomCommand): Promise<RoomReport> {
    const { context, controlKey, stopping } = this.#edgeContext;
    const edgeUrl = context.loaded().config.edge.url;
    if (edgeUrl === undefined) throw new Error("edge.url is not set");
    const url = joinUrl(edgeUrl, roomControlPath(this.#name, path));
    return fetchJson(roomReportSchema, { url, token: controlKey, body, signal: stopping });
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

  /** Never rejects: a failure shows in `problem`. */
  async sendRate(rate: RoomRate): Promise<void> {
    const callNumber = ++this.#calls;
    this.#recordOutcome(callNumber, await this.#post("rate", rate).catch(messageOf));
  }

  async command(command: RoomCommand): Promise<void> {
    const report = await this.#post("commands", command);
    this.#recordOutcome(++this.#calls, report);
  }

  /** Brings `flow` up to date. Called once a second. */
  measure(): void {
    const [before, now] = [this.#measured, this.lastResponse];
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
