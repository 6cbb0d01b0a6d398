// The invite that a request carries.
import type { InviteRefusal, VisitorStatus } from "../../contracts/messages/visitor.ts";
import { INVITE_HEADER } from "../../contracts/tokens/invite.ts";
import type { RequestContext } from "../context.ts";
import type { Invitee, Ticket } from "../room/messages.ts";
import { hasLinkCookie, inviteInCookie, linkRefusalOf } from "./cookies.ts";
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

async function readInvite(context: RequestContext, header: string | null): Promise<Invite> {
  const invite = await (header ? inviteInHeader(context, header) : inviteInCookie(context));
  if (typeof invite === "object") return { invitee: invite };
  const ofLink = header ? undefined : linkRefusalOf(context.request);
  return { inviteRefused: ofLink === "transferExpired" ? invite : (ofLink ?? invite) };
}

/**
 * Reads an app's header, or else what a browser has kept from a link. Most polls and joins carry
 * neither, and are spared the promises of checking an invite.
 */
export function inviteOf(context: RequestContext): Promise<Invite> | Invite {
  const header = context.request.headers.get(INVITE_HEADER);
  return header || hasLinkCookie(context) ? readInvite(context, header) : {};
}

/** Whether the visitor waits on an invited account's ticket. Their invite then no longer matters. */
export function hasInvitedPlace(ticket: Ticket | undefined, { state }: VisitorStatus): boolean {
  return ticket?.invited === true && state !== "lapsed";
}
