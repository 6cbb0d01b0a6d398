import type { LineRecord } from "./fairness.ts";
import type { Visit } from "./plan.ts";
import { type Answer, type Paths, type Site, succeeded, type Tokens } from "./site.ts";
import type { Tally } from "./tally.ts";

/** How often a person tries a page that fails, before leaving. */
const TRIES = 3;

export interface Surroundings {
  site: Site;
  paths: Paths;
  tally: Tally;
  /** Resolves to false, early, when the run is over. */
  pause: (ms: number) => Promise<boolean>;
}

/** One person: sees some pages, waits in line if told to, and buys. */
export class Visitor {
  readonly #visit: Visit;
  readonly #around: Surroundings;
  readonly #tokens: Tokens = {};
  #place: LineRecord | undefined;
  #isInside = false;

  constructor(visit: Visit, around: Surroundings) {
    this.#visit = visit;
    this.#around = around;
  }

  async play(): Promise<void> {
    const { paths, tally, pause } = this.#around;
    const { userId, amount, pausesMs } = this.#visit;
    for (const pauseMs of pausesMs) {
      if (!(await this.#open(paths.page)) || !(await pause(pauseMs))) return;
    }
    const receipt = await this.#open(paths.checkout, { userId, amount });
    if (receipt === undefined) return;
    tally.counts.purchases += 1;
    tally.counts.rewardsSeen += receipt.body.reward?.rewardAmount ?? 0;
  }

  /** The shop's answer, or nothing if the visitor has left. */
  async #open(path: string, send?: object): Promise<Answer | undefined> {
    const { site, tally, pause } = this.#around;
    for (let failures = 0; failures < TRIES;) {
      const sentMs = tally.nowMs();
      const answer = await site.ask(path, this.#tokens, send);
      const join = answer.status === 429 ? answer.body.join : undefined;
      if (this.#isInside && (join !== undefined || answer.status === 403))
        tally.counts.thrownOut += 1;
      if (join !== undefined) {
        if (await this.#waitInLine(join, answer)) continue;
        return undefined;
      }
      // A place in the line is worth more patience than a page.
      const keepsTicket = answer.pass === undefined && this.#tokens.ticket !== undefined;
      if (succeeded(answer) || !keepsTicket) this.#noteShopAnswer(answer, sentMs);
      if (succeeded(answer)) return answer;
      if (!keepsTicket) failures += 1;
      if (!(await pause(answer.retryAfterMs))) return undefined;
    }
    tally.counts.gaveUp += 1;
    return undefined;
  }

  #noteShopAnswer(answer: Answer, sentMs: number): void {
    const { tally } = this.#around;
    tally.counts.requests += 1;
    if (!succeeded(answer)) tally.counts.requestsFailed += 1;
    tally.recordLatency("shop", sentMs);

    if (answer.pass !== undefined) {
      this.#tokens.pass = answer.pass;
      this.#tokens.ticket = undefined;
    }
    if (this.#isInside || (answer.pass === undefined && !succeeded(answer))) return;
    this.#isInside = true;
    tally.counts.admitted += 1;
    if (this.#place === undefined) tally.line.push({ askedMs: sentMs, calledMs: tally.nowMs() });
  }

  /** True once it is the visitor's turn. */
  async #waitInLine(join: string, refusal: Answer): Promise<boolean> {
    const { site, tally, pause } = this.#around;
    const joinPath = new URL(join, "http://site").pathname;
    const statusPath = joinPath.replace(/tickets$/, "status");
    tally.counts.waiting += 1;
    try {
      // A called visitor is held at the door while the rate is used up.
      if (this.#tokens.ticket !== undefined && !(await pause(refusal.retryAfterMs))) return false;
      for (;;) {
        const sentMs = tally.nowMs();
        const answer = await (this.#tokens.ticket === undefined
          ? site.ask(joinPath, {}, {})
          : site.ask(statusPath, this.#tokens));
        this.#noteLineAnswer(answer, sentMs);

        const { state } = answer.body;
        if (state === "ended") tally.counts.gaveUp += 1;
        if (state === "ended" || (this.#visit.isNoShow && this.#place !== undefined)) return false;
        if (state === "called") return true;
        if (!(await pause(answer.retryAfterMs))) return false;
      }
    } finally {
      tally.counts.waiting -= 1;
    }
  }

  #noteLineAnswer({ body: { state, ticket } }: Answer, sentMs: number): void {
    const { tally } = this.#around;
    if (ticket && this.#tokens.ticket === undefined) {
      this.#place = { askedMs: sentMs, ticketedMs: tally.nowMs() };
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
