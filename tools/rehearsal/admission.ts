// One visitor's dealings with the waiting room: the ticket, the wait, the pass and the retries.
import { decodeJwt } from "jose";
import { visitorPath } from "../../contracts/messages/visitor.ts";
import { passAudience } from "../../contracts/tokens/pass.ts";
import type { LineRecord } from "./fairness.ts";
import type { Visit } from "./plan.ts";
import type { Answer, Site, Tokens } from "./site.ts";
import type { Tally } from "./tally.ts";

/** How often a person tries a page that fails, before leaving. */
const TRIES = 3;

export interface Surroundings {
  site: Site;
  tally: Tally;
  /** Resolves to false, early, when the run is over. */
  pause: (ms: number) => Promise<boolean>;
}

export interface GatedRequest {
  send: (tokens: Tokens) => Promise<Answer>;
  isSuccess: (answer: Answer) => boolean;
  /** Whether the request may be sent again after this failure. */
  mayRetry: (answer: Answer) => boolean;
  /** True when the path is behind a room, so that a success means admission even without a pass. */
  isKnownToBeGated: boolean;
}

function whyWaitingCannotHelp({ status, body }: Answer): string | undefined {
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

export class Admission {
  readonly #visit: Visit;
  readonly #around: Surroundings;
  readonly #tokens: Tokens = {};
  #place: LineRecord | undefined;
  #isAdmitted = false;
  /** The backend can end a pass, and then the visitor is rightly sent to the line again. */
  #isInside = false;

  constructor(visit: Visit, around: Surroundings) {
    this.#visit = visit;
    this.#around = around;
  }

  /**
   * Sends a request, waiting in line and retrying as a person would. It gives the site's last
   * answer, which may be a failure, or nothing if the visitor has left before getting one.
   */
  async request(request: GatedRequest): Promise<Answer | undefined> {
    const { tally, pause } = this.#around;
    for (let failures = 0; ;) {
      const sentMs = tally.nowMs();
      const answer = await request.send(this.#tokens);
      const isSuccess = request.isSuccess(answer);
      if (this.#isThrownOut(request, answer)) tally.counts.thrownOut += 1;
      if (answer.waitingRoom !== undefined) {
        if (await this.#waitInLine(answer.waitingRoom, answer)) continue;
        return undefined;
      }

      const mayRetry = !isSuccess && request.mayRetry(answer);
      // A place in the line is worth more patience than a page.
      const keepsTicket =
        mayRetry && answer.pass === undefined && this.#tokens.ticket !== undefined;
      if (!keepsTicket) {
        this.#countRequest(isSuccess, sentMs);
        if (answer.pass !== undefined || (isSuccess && request.isKnownToBeGated))
          this.#enter(answer, sentMs);
        this.#updateTokens(answer);
        if (!mayRetry || ++failures === TRIES) return answer;
      }
      if (!(await pause(answer.retryAfterMs))) return undefined;
    }
  }

  /** Counts a visit that has reached its end. One that needed no pass counts as admitted too. */
  complete(): void {
    const { counts } = this.#around.tally;
    counts.completed += 1;
    if (!this.#isAdmitted) counts.admitted += 1;
  }

  #isThrownOut({ isKnownToBeGated }: GatedRequest, { waitingRoom, status }: Answer): boolean {
    if (!this.#isInside) return false;
    if (waitingRoom === undefined) return isKnownToBeGated && status === 403;
    // A pass for one room does not open another.
    const held = audienceOf(this.#tokens.pass);
    return held === undefined || held === passAudience(waitingRoom);
  }

  #countRequest(isSuccess: boolean, sentMs: number): void {
    const { tally } = this.#around;
    tally.counts.requests += 1;
    if (!isSuccess) tally.counts.requestsFailed += 1;
    tally.recordLatency("shop", sentMs);
  }

  #enter({ pass }: Answer, sentMs: number): void {
    const { tally } = this.#around;
    this.#isInside = true;
    if (this.#isAdmitted) return;
    this.#isAdmitted = true;
    tally.counts.admitted += 1;
    if (this.#place !== undefined) return;
    tally.line.push({ audience: audienceOf(pass), askedMs: sentMs, calledMs: tally.nowMs() });
  }

  #updateTokens({ pass, endsPass }: Answer): void {
    if (pass === undefined && !endsPass) return;
    this.#tokens.pass = pass;
    this.#tokens.ticket = undefined;
    if (endsPass) this.#isInside = false;
  }

  /** True once it is the visitor's turn. */
  async #waitInLine(room: string, refusal: Answer): Promise<boolean> {
    const { site, tally, pause } = this.#around;
    tally.counts.waiting += 1;
    try {
      // A called visitor is held at the door while the rate is used up.
      if (this.#tokens.ticket !== undefined && !(await pause(refusal.retryAfterMs))) return false;
      for (;;) {
        const sentMs = tally.nowMs();
        const answer = await (this.#tokens.ticket === undefined
          ? site.ask(visitorPath(room, "tickets"), {}, {})
          : site.ask(visitorPath(room, "status"), this.#tokens));
        this.#noteLineAnswer(room, answer, sentMs);

        const failure = whyWaitingCannotHelp(answer);
        if (failure !== undefined) tally.recordFailedVisit(failure);
        const isNoShow = this.#visit.isNoShow && this.#place !== undefined;
        if (failure !== undefined || isNoShow) return false;
        if (answer.body.state === "called") return true;
        if (!(await pause(answer.retryAfterMs))) return false;
      }
    } finally {
      tally.counts.waiting -= 1;
    }
  }

  #noteLineAnswer(room: string, { body: { state, ticket } }: Answer, sentMs: number): void {
    const { tally } = this.#around;
    if (ticket && this.#tokens.ticket === undefined) {
      this.#place = { audience: passAudience(room), askedMs: sentMs, ticketedMs: tally.nowMs() };
      tally.line.push(this.#place);
    }
    this.#tokens.ticket = state === "lapsed" ? undefined : (ticket ?? this.#tokens.ticket);
    if (this.#place === undefined || this.#place.calledMs !== undefined) return;
    if (state === "waiting") this.#place.stillWaitingMs = sentMs;
    // Whoever loses a place without having been called is overtaken by everyone behind.
    if (state === "lapsed") this.#place.stillWaitingMs = Infinity;
    if (state === "called") this.#place.calledMs = tally.nowMs();
  }
}
