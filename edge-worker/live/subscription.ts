// Decides when an open event stream, WebSocket or long poll is sent a status.
import type { VisitorStatus } from "../../contracts/messages/visitor.ts";
import { needsInvite } from "../invites/invite-only.ts";
import type { Snapshot } from "../room/messages.ts";
import type { TicketWithToken } from "../status/from-snapshot.ts";
import { isPastClaimWindow, placesAhead } from "../status/lane-position.ts";
import { queueStatus, type StatusContext } from "../status/queue-status.ts";

/** A timer may fire a little early, which must not cost a whole tick. */
const SLACK_MS = 300;

let lastBroadcastState: { snapshot: Snapshot; text: string } | undefined;

/** The fields whose change is sent to every visitor at once, as one string to compare. */
function broadcastStateOf(snapshot: Snapshot): string {
  if (lastBroadcastState?.snapshot !== snapshot) {
    const { line, phase, mode, voidThrough, opensAtMs, notice, campaignClosed } = snapshot;
    const stopped = phase === "open" || phase === "queueing" ? null : phase;
    const news = [line, stopped, mode, voidThrough, opensAtMs, notice, campaignClosed];
    lastBroadcastState = { snapshot, text: JSON.stringify([...news, snapshot.settingsVersion]) };
  }
  return lastBroadcastState.text;
}

export interface Update {
  status: VisitorStatus;
  /** True when no further status will follow, so the connection can be closed. */
  isLast: boolean;
}

/**
 * One visitor's connection. It gets a status at once when the room's state changes or the visitor
 * is called, and otherwise every `retryAfterSeconds`.
 */
export class Subscription {
  readonly #ticket: TicketWithToken;
  #broadcastState = "";
  #dueAtMs = 0;
  #wasCalled = false;

  constructor(ticket: TicketWithToken) {
    this.#ticket = ticket;
  }

  isDue(snapshot: Snapshot, nowMs: number): boolean {
    return nowMs >= this.#dueAtMs || this.hasNews(snapshot);
  }

  hasNews(snapshot: Snapshot): boolean {
    if (broadcastStateOf(snapshot) !== this.#broadcastState) return true;
    return !this.#wasCalled && placesAhead(this.#ticket, snapshot) === 0;
  }

  async next(context: StatusContext, snapshot: Snapshot): Promise<Update> {
    const status = await queueStatus(context, this.#ticket);
    this.#broadcastState = broadcastStateOf(snapshot);
    this.#dueAtMs = Date.now() + status.retryAfterSeconds * 1000 - SLACK_MS;
    this.#wasCalled = placesAhead(this.#ticket, snapshot) === 0;
    const isLast =
      status.state === "lapsed" ||
      isPastClaimWindow(this.#ticket, snapshot) ||
      needsInvite(context, this.#ticket);
    return { status, isLast };
  }
}
