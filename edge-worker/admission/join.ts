import type { RequestContext } from "../context.ts";
import { countedAddressOf } from "../http/address.ts";
import { problem, roomUnreachable } from "../http/responses.ts";
import { inviteOf } from "../invites/invite-of.ts";
import { isInviteOnly, isStillInviteOnly } from "../invites/invite-only.ts";
import { ticketToKeep } from "../invites/ticket-to-keep.ts";
import { isVoid } from "../status/lane-position.ts";
import { inviteRequired } from "../status/problems.ts";
import { isLive } from "../status/queue-status.ts";
import { requestTicket, type SignedTicket } from "../tokens/tickets.ts";
import { checkTurnstile } from "./turnstile.ts";

function tooManyJoins(): Response {
  const detail = "too many joins from this address; try again shortly";
  return problem(429, "too_many_joins", detail, { retryAfterSeconds: 5 });
}

/** The visitor's live ticket, a new one, or a refusal. An ended room gives `undefined`. */
export async function join(context: RequestContext): Promise<SignedTicket | Response | undefined> {
  const { request, room, client, joinLimit } = context;
  const { invitee, inviteRefused } = await inviteOf(context);
  const held = await ticketToKeep(context, invitee);
  if (held !== undefined && (await isLive(context, held))) return held;
  if (invitee === undefined && (await isStillInviteOnly(context))) {
    return inviteRequired(context, inviteRefused);
  }

  const address = countedAddressOf(request);
  // An invited visitor is not held up by others at their address, but cannot flood the room either.
  const limitedBy = invitee?.account ?? address;
  if (limitedBy !== undefined && !joinLimit.allows(limitedBy, Date.now())) return tooManyJoins();
  const refusal = room.turnstile && (await checkTurnstile(context));
  if (refusal !== undefined) return refusal;

  const snapshot = client.latest;
  const wasVoided = held !== undefined && snapshot !== undefined && isVoid(held, snapshot);
  const ticket = await requestTicket(context, {
    address,
    invitee,
    afterReset: wasVoided || undefined,
  });
  if (ticket === "unreachable") return roomUnreachable();
  if (ticket === "tooManyJoins") return tooManyJoins();
  // The room's answer may have brought the news that it has become invite-only.
  if (invitee === undefined && isInviteOnly(context)) return inviteRequired(context, inviteRefused);
  return ticket === "ended" ? undefined : ticket;
}
