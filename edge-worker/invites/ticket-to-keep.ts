import { OVERFLOW_LANE } from "../../contracts/messages/lanes.ts";
import type { RequestContext } from "../context.ts";
import type { Invitee, Snapshot, Ticket } from "../room/messages.ts";
import { placeOf } from "../room/shuffle.ts";
import { laneOf, placesAhead, positionAt } from "../status/lane-position.ts";
import { type SignedTicket, ticketOf } from "../tokens/tickets.ts";
import { isStillInviteOnly } from "./invite-only.ts";

/** A visitor moves to their invite's lane unless it costs them more than this many of the room's calls. */
const MAX_CALLS_LOST = 100;

/** How many more calls the room makes before the end of the lane than before the ticket. */
function callsLostByMoving(ticket: Ticket, lane: string | undefined, snapshot: Snapshot): number {
  // Overflow tickets wait behind the main lane, and before an opening nobody has a place yet.
  if (ticket.lane === OVERFLOW_LANE || snapshot.opensAtMs !== null) return 0;
  const from = laneOf(snapshot, ticket);
  const to = laneOf(snapshot, { lane }).outlook;
  if (from.outlook === undefined || to === undefined) return 0;
  const position = positionAt(from, placeOf(ticket.number, from.shuffles));
  return (to.present + 1) / to.share - position / from.outlook.share;
}

async function movesToLane(
  { room, client, background }: RequestContext,
  ticket: Ticket,
  { lane: named }: Invitee,
): Promise<boolean> {
  const snapshot = await client.snapshot(background);
  const lane = named !== undefined && Object.hasOwn(room.lanes, named) ? named : undefined;
  if (snapshot === undefined || lane === ticket.lane) return false;
  const isWaiting = placesAhead(ticket, snapshot) > 0;
  return isWaiting && callsLostByMoving(ticket, lane, snapshot) <= MAX_CALLS_LOST;
}

/**
 * The ticket that the visitor goes on with. One that was taken without an invite is dropped when
 * the room has become invite-only, or when the visitor moves to the lane of an invite.
 */
export async function ticketToKeep(
  context: RequestContext,
  invitee: Invitee | undefined,
): Promise<SignedTicket | undefined> {
  const ticket = await ticketOf(context);
  if (ticket === undefined || ticket.invited) return ticket;
  if (await isStillInviteOnly(context)) return undefined;
  const moves = invitee !== undefined && (await movesToLane(context, ticket, invitee));
  return moves ? undefined : ticket;
}
