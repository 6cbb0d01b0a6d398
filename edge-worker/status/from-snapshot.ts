// Works out a visitor's status from their ticket and a snapshot, with no call to the room.
import { MAIN_LANE } from "../../contracts/messages/lanes.ts";
import type { VisitorStatus } from "../../contracts/messages/visitor.ts";
import type { Snapshot, Ticket } from "../room/messages.ts";
import { recentlyHeardBefore } from "../room/presence-profile.ts";
import { placeOf, shuffleOf } from "../room/shuffle.ts";
import { estimateWait } from "./estimate.ts";
import { isVoid, laneOf, positionAt } from "./lane-position.ts";

export type TicketWithToken = Ticket & { token: string };

const MAX_RETRY_SECONDS = 30;
/** Polls are frequent enough to catch a visitor's turn if the line gets this many times faster. */
const SPEED_MARGIN = 5;

/** In a crowd that is still there, about one in this many has been heard from just now. */
const PRESENT_PER_HEARD = 3;

function retryAfter(waitSeconds: number): number {
  return Math.min(MAX_RETRY_SECONDS, Math.max(1, Math.floor(waitSeconds / SPEED_MARGIN)));
}

/** The status of someone with no place in the line. There is no snapshot of an unreachable room. */
export function statusOfRoom(snapshot: Snapshot | undefined, nowMs: number): VisitorStatus {
  const { phase, opensAtMs = null, notice = null, campaignClosed = false } = snapshot ?? {};
  const opensInSeconds =
    opensAtMs === null ? null : Math.max(0, Math.ceil((opensAtMs - nowMs) / 1000));
  return {
    state: phase === "paused" || phase === "ended" ? phase : "waiting",
    ticket: null,
    lane: null,
    position: null,
    etaSeconds: null,
    etaRangeSeconds: null,
    progress: null,
    retryAfterSeconds: phase === "ended" ? MAX_RETRY_SECONDS : retryAfter(opensInSeconds ?? 0),
    opensInSeconds,
    notice,
    campaignClosed,
    reset: false,
  };
}

export function statusOfTicket(
  ticket: TicketWithToken,
  snapshot: Snapshot,
  nowMs: number,
  hasLapsed: boolean,
): VisitorStatus {
  const status = statusOfRoom(snapshot, nowMs);
  status.ticket = ticket.token;
  status.lane = ticket.lane ?? MAIN_LANE;
  if (status.state === "ended") return status;
  if (hasLapsed) {
    return { ...status, state: "lapsed", retryAfterSeconds: 1, reset: isVoid(ticket, snapshot) };
  }
  status.reset = ticket.afterReset === true;
  if (status.opensInSeconds !== null) return status;

  const lane = laneOf(snapshot, ticket);
  const place = placeOf(ticket.number, lane.shuffles);
  const position = positionAt(lane, place);
  const shuffle = shuffleOf(ticket.number, lane.shuffles);
  const firstPosition = shuffle === undefined ? ticket.joinedAtPosition : place - shuffle.after;
  status.position = position;
  status.progress = Math.max(0, Math.floor(1000 * (1 - position / firstPosition)) / 1000);
  const fastest = Math.max(1, snapshot.admitPerSecond, snapshot.placesPerSecond);
  // When few of those ahead have been heard from lately, they may all be about to turn absent.
  const heard =
    lane.outlook === undefined ? Infinity : recentlyHeardBefore(lane.outlook.profile, place);
  status.retryAfterSeconds = retryAfter(Math.min(position, heard * PRESENT_PER_HEARD) / fastest);
  if (status.state === "paused") return status;
  if (position === 0) return asCalled(status);
  const estimate = estimateWait(ticket, place, snapshot);
  status.etaSeconds = estimate?.seconds ?? null;
  status.etaRangeSeconds = estimate?.rangeSeconds ?? null;
  return status;
}

export function asCalled(status: VisitorStatus): VisitorStatus {
  return {
    ...status,
    state: "called",
    position: 0,
    etaSeconds: 0,
    etaRangeSeconds: [0, 0],
    progress: 1,
    retryAfterSeconds: 1,
    opensInSeconds: null,
  };
}
