// The invite that a request carries.
import type { InviteRefusal, VisitorStatus } from "../../contracts/messages/visitor.ts";
import { INVITE_HEADER } from "../../contracts/tokens/invite.ts";
import type { RequestContext } from "../context.ts";
import type { Invitee, Ticket } from "../room/messages.ts";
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

/** Whether the visitor waits on an invited account's ticket. Their invite then no longer matters. */
export function hasInvitedPlace(ticket: Ticket | undefined, { state }: VisitorStatus): boolean {
  return ticket?.invited === true && state !== "lapsed";
}
