// Where a ticket stands in its lane, according to a snapshot.
import type { LaneSnapshot, Snapshot, Ticket } from "../room/messages.ts";
import { presentBetween } from "../room/presence-profile.ts";
import { placeOf } from "../room/shuffle.ts";

/** Stands in for a lane whose first ticket is newer than the snapshot. */
const NEW_LANE: LaneSnapshot = { called: 0, lapsedThrough: 0, voidThrough: 0, shuffles: [] };

export function laneOf(snapshot: Snapshot, { lane }: Pick<Ticket, "lane">): LaneSnapshot {
  if (lane === undefined) return snapshot;
  return snapshot.lanes?.find(({ name }) => name === lane) ?? NEW_LANE;
}

/** The places between the cursor and the ticket, its own included. It is 0 once it is called. */
export function placesAhead(ticket: Ticket, snapshot: Snapshot): number {
  const { shuffles, called } = laneOf(snapshot, ticket);
  return Math.max(0, placeOf(ticket.number, shuffles) - called);
}

/** One more than the number of present visitors ahead of this place, or 0 once it is called. */
export function positionAt({ called, outlook }: LaneSnapshot, place: number): number {
  if (place <= called) return 0;
  if (outlook === undefined) return place - called;
  return 1 + presentBetween(outlook.profile, called, place - 1);
}

export function isVoid(ticket: Ticket, snapshot: Snapshot): boolean {
  return ticket.line !== snapshot.line || ticket.number <= laneOf(snapshot, ticket).voidThrough;
}

/** Past the claim window, only the room knows whether a ticket is used, blocked or lapsed. */
export function isPastClaimWindow(ticket: Ticket, snapshot: Snapshot): boolean {
  const { shuffles, lapsedThrough } = laneOf(snapshot, ticket);
  return placeOf(ticket.number, shuffles) <= lapsedThrough;
}
