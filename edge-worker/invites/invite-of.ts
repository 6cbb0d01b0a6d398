// The invite that a request carries, and what it entitles the visitor to.
import type { InviteRefusal } from "../../contracts/messages/visitor.ts";
import { INVITE_HEADER } from "../../contracts/tokens/invite.ts";
import { modeOf, type RequestContext } from "../context.ts";
import type { Invitee, Ticket } from "../room/messages.ts";
import { placesAhead } from "../status/lane-position.ts";
import { type SignedTicket, ticketOf } from "../tokens/tickets.ts";
import { inviteInCookie, linkRefusalOf } from "./cookies.ts";
import { verifyInvite } from "./verify.ts";

/** A request that has no invite has neither field. */
export interface Invite {
  invitee?: Invitee;
  inviteRefused?: InviteRefusal;
}

async function inviteInHeader(
  { env, room }: RequestContext,
  token: string,
): Promise<Invitee | InviteRefusal> {
  const invite = await verifyInvite(token, env);
  if (typeof invite === "string") return invite;
  return invite.rooms.includes(room.name) ? invite.invitee : "foreign";
}

/** Reads an app's header, or else what a browser has kept from a link. */
export async function inviteOf(context: RequestContext): Promise<Invite> {
  const header = context.request.headers.get(INVITE_HEADER);
  const invite = await (header ? inviteInHeader(context, header) : inviteInCookie(context));
  if (typeof invite === "object") return { invitee: invite };
  const ofLink = header ? undefined : linkRefusalOf(context.request);
  return { inviteRefused: ofLink === "transferExpired" ? invite : (ofLink ?? invite) };
}

/** Whether the room refuses everyone without an invite, by the settings that this isolate has. */
export function isInviteOnly(context: RequestContext): boolean {
  return context.room.inviteOnly && modeOf(context.env, context) === "enforce";
}

/** As `isInviteOnly`, but an isolate that has been idle first asks whether that is still so. */
export async function isStillInviteOnly(context: RequestContext): Promise<boolean> {
  if (isInviteOnly(context)) await context.client.snapshot(context.background);
  return isInviteOnly(context);
}

function leadsToOtherLane({ room }: RequestContext, { lane }: Invitee, ticket: Ticket): boolean {
  const isKnownLane = lane !== undefined && Object.hasOwn(room.lanes, lane);
  return ticket.lane !== (isKnownLane ? lane : undefined);
}

/**
 * The ticket that the visitor goes on with. One that was taken without an invite is dropped when
 * the room has become invite-only, or when the visitor has since got an invite to another lane and
 * is still waiting.
 */
export async function ticketToKeep(
  context: RequestContext,
  invitee: Invitee | undefined,
): Promise<SignedTicket | undefined> {
  const ticket = await ticketOf(context);
  if (ticket === undefined || ticket.invited) return ticket;
  if (await isStillInviteOnly(context)) return undefined;
  if (invitee === undefined) return ticket;
  const snapshot = await context.client.snapshot(context.background);
  const isWaiting = snapshot !== undefined && placesAhead(ticket, snapshot) > 0;
  return isWaiting && leadsToOtherLane(context, invitee, ticket) ? undefined : ticket;
}
