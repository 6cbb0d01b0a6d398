// The waiting-room protocol for one visitor: takes a ticket, polls, keeps the pass and retries.
import { decodeJwt } from "jose";
import { visitorPath } from "../../contracts/messages/visitor.ts";
import { passAudience } from "../../contracts/tokens/pass.ts";
import type { LineRecord } from "./fairness.ts";
import type { VisitPlan } from "./plan.ts";
import type { SiteResponse, SiteClient, Tokens } from "./site-client.ts";
import type { LoadStats } from "./load-stats.ts";

/** How many times a visitor tries a request that fails, before leaving. */
const MAX_TRIES = 3;

export interface VisitorContext {
  site: SiteClient;
  stats: LoadStats;
  /** Resolves to false, early, when the run is over. */
  pause: (ms: number) => Promise<boolean>;
}

export interface GatedRequest {
  send: (tokens: Tokens) => Promise<SiteResponse>;
  isSuccess: (answer: SiteResponse) => boolean;
  /** Whether the request may be sent again after this failure. */
  mayRetry: (answer: SiteResponse) => boolean;
  /** True when the path is behind a room, so that a success means admission even without a pass. */
  isKnownToBeGated: boolean;
}

function reasonToGiveUp({ status, body }: SiteResponse): string | undefined {
  if (body.state === "ended") return "the room had ended";
  if (status === 403) return "the room refused a ticket with 403, as one with Turnstile does";
  return undefined;
}

function audienceOf(pass: string | undefined): string | undefined {
  try {
    return pass && String(decodeJwt(pass).aud);
  } catch {
    // The header comes from the site, which may have put anything in it.
    return undefined;
  }
}

export class WaitingRoomClient {
  readonly #visit: VisitPlan;
  readonly #context: VisitorContext;
  readonly #tokens: Tokens = {};
  #lineRecord: LineRecord | undefined;
  #isAdmitted = false;
  /** The backend can end a pass, and then the visitor is rightly sent to the line again. */
  #holdsPass = false;

  constructor(visit: VisitPlan, context: VisitorContext) {
    this.#visit = visit;
    this.#context = context;
  }

  /**
   * Sends a request, waiting in line and retrying as a person would. It gives the site's last
   * answer, which may be a failure, or nothing if the visitor has left before getting one.
   */
  async request(request: GatedRequest): Promise<SiteResponse | undefined> {
    const { stats, pause } = this.#context;
    for (let failures = 0; ;) {
      const sentMs = stats.nowMs();
      const answer = await request.send(this.#tokens);
      const isSuccess = request.isSuccess(answer);
      if (this.#isThrownOut(request, answer)) stats.counts.thrownOut += 1;
      if (answer.waitingRoom !== undefined) {
        if (await this.#waitInLine(answer.waitingRoom, answer)) continue;
        return undefined;
      }

      const mayRetry = !isSuccess && request.mayRetry(answer);
      // A visitor who holds a ticket retries without limit, so as not to lose their place.
      const keepsTicket =
        mayRetry && answer.pass === undefined && this.#tokens.ticket !== undefined;
      if (!keepsTicket) {
        this.#countRequest(isSuccess, sentMs);
        if (answer.pass !== undefined || (isSuccess && request.isKnownToBeGated))
          this.#recordAdmission(answer, sentMs);
        this.#updateTokens(answer);
        if (!mayRetry || ++failures === MAX_TRIES) return answer;
      }
      if (!(await pause(answer.retryAfterMs))) return undefined;
    }
  }

  /** Counts a visit that has reached its end. One that needed no pass counts as admitted too. */
  complete(): void {
    const { counts } = this.#context.stats;
    counts.completed += 1;
    if (!this.#isAdmitted) counts.admitted += 1;
  }

  #isThrownOut({ isKnownToBeGated }: GatedRequest, { waitingRoom, status }: SiteResponse): boolean {
    if (!this.#holdsPass) return false;
    if (waitingRoom === undefined) return isKnownToBeGated && status === 403;
    // A pass for one room does not open another.
    const held = audienceOf(this.#tokens.pass);
    return held === undefined || held === passAudience(waitingRoom);
  }

  #countRequest(isSuccess: boolean, sentMs: number): void {
    const { stats } = this.#context;
    stats.counts.requests += 1;
    if (!isSuccess) stats.counts.requestsFailed += 1;
    stats.recordLatency("shop", sentMs);
  }

  #recordAdmission({ pass }: SiteResponse, sentMs: number): void {
    const { stats } = this.#context;
    this.#holdsPass = true;
    if (this.#isAdmitted) return;
    this.#isAdmitted = true;
    stats.counts.admitted += 1;
    if (this.#lineRecord !== undefined) return;
    stats.line.push({ audience: audienceOf(pass), askedMs: sentMs, calledMs: stats.nowMs() });
  }

  #updateTokens({ pass, endsPass }: SiteResponse): void {
    if (pass === undefined && !endsPass) return;
    this.#tokens.pass = pass;
    this.#tokens.ticket = undefined;
    if (endsPass) this.#holdsPass = false;
  }

  /** Resolves to true when the visitor is called, and to false if they leave first. */
  async #waitInLine(room: string, refusal: SiteResponse): Promise<boolean> {
    const { site, stats, pause } = this.#context;
    stats.counts.waiting += 1;
    try {
      // A called ticket is refused while the room's rate is used up, so wait before asking again.
      if (this.#tokens.ticket !== undefined && !(await pause(refusal.retryAfterMs))) return false;
      for (;;) {
        const sentMs = stats.nowMs();
        const answer = await (this.#tokens.ticket === undefined
          ? site.requestJson(visitorPath(room, "tickets"), {}, {})
          : site.requestJson(visitorPath(room, "status"), this.#tokens));
        this.#recordLineStatus(room, answer, sentMs);

        const failure = reasonToGiveUp(answer);
        if (failure !== undefined) stats.recordFailedVisit(failure);
        const isNoShow = this.#visit.isNoShow && this.#lineRecord !== undefined;
        if (failure !== undefined || isNoShow) return false;
        if (answer.body.state === "called") return true;
        if (!(await pause(answer.retryAfterMs))) return false;
      }
    } finally {
      stats.counts.waiting -= 1;
    }
  }

  #recordLineStatus(room: string, { body }: SiteResponse, sentMs: number): void {
    const { stats } = this.#context;
    const { state, ticket, lane } = body;
    if (ticket && this.#tokens.ticket === undefined) {
      this.#lineRecord = {
        audience: passAudience(room),
        lane: lane ?? undefined,
        askedMs: sentMs,
        ticketedMs: stats.nowMs(),
      };
      stats.line.push(this.#lineRecord);
    }
    this.#tokens.ticket = state === "lapsed" ? undefined : (ticket ?? this.#tokens.ticket);
    if (this.#lineRecord === undefined || this.#lineRecord.calledMs !== undefined) return;
    if (state === "waiting") this.#lineRecord.stillWaitingMs = sentMs;
    // Whoever loses a place without having been called is overtaken by everyone behind.
    if (state === "lapsed") this.#lineRecord.stillWaitingMs = Infinity;
    if (state === "called") this.#lineRecord.calledMs = stats.nowMs();
  }
}
