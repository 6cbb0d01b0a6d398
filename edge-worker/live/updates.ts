// When an open stream or socket is sent a status.
import type { VisitorStatus } from "../../contracts/messages/visitor.ts";
import type { Snapshot, Ticket } from "../room/messages.ts";
import { placeOf } from "../room/shuffle.ts";
import { type Inquiry, isPastClaimWindow, standingOf } from "../visitor/standing.ts";

/** A timer may fire a little early, which must not cost a whole tick. */
const SLACK_MS = 300;

let lastNews: { snapshot: Snapshot; text: string } | undefined;

/** What everyone must hear at once, however far back they are. */
function newsOf(snapshot: Snapshot): string {
  if (lastNews?.snapshot !== snapshot) {
    const { line, phase, mode, voidThrough, opensAtMs, notice, campaignClosed } = snapshot;
    const stopped = phase === "open" || phase === "queueing" ? null : phase;
    const news = [line, stopped, mode, voidThrough, opensAtMs, notice, campaignClosed];
    lastNews = { snapshot, text: JSON.stringify(news) };
  }
  return lastNews.text;
}

export interface Update {
  status: VisitorStatus;
  /** Nothing more will happen to this ticket that a stream could tell. */
  isLast: boolean;
}

/** One visitor's stream. They hear of news and of their turn at once, else at their own pace. */
export class Updates {
  readonly #ticket: Ticket & { token: string };
  #news = "";
  #dueAtMs = 0;
  #wasCalled = false;

  constructor(ticket: Ticket & { token: string }) {
    this.#ticket = ticket;
  }

  isDue(snapshot: Snapshot, nowMs: number): boolean {
    if (nowMs >= this.#dueAtMs || newsOf(snapshot) !== this.#news) return true;
    return !this.#wasCalled && placeOf(this.#ticket.number, snapshot.shuffles) <= snapshot.called;
  }

  async next(inquiry: Inquiry, snapshot: Snapshot): Promise<Update> {
    const status = await standingOf(inquiry, this.#ticket);
    this.#news = newsOf(snapshot);
    this.#dueAtMs = Date.now() + status.retryAfterSeconds * 1000 - SLACK_MS;
    this.#wasCalled = placeOf(this.#ticket.number, snapshot.shuffles) <= snapshot.called;
    const isLast = status.state === "lapsed" || isPastClaimWindow(this.#ticket, snapshot);
    return { status, isLast };
  }
}
