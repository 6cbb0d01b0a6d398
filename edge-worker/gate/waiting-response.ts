import { ROOM_HEADER, type VisitorStatus } from "../../contracts/messages/visitor.ts";
import type { RequestContext } from "../context.ts";
import { formPage } from "../forms/form-page.ts";
import { formOf } from "../forms/submitted-form.ts";
import { withCors } from "../http/cors.ts";
import { acceptsHtml } from "../http/request.ts";
import { linkRefusalOf } from "../invites/cookies.ts";
import { hasInvitedPlace, type Invite, inviteOf } from "../invites/invite-of.ts";
import { isInviteOnly } from "../invites/invite-only.ts";
import { statusForPage } from "../page/join-for-page.ts";
import { type PageOptions, waitingPage } from "../page/page.ts";
import { inviteRequired, waitingProblem } from "../status/problems.ts";
import { queueStatus } from "../status/queue-status.ts";
import { attachTicket, type SignedTicket } from "../tokens/tickets.ts";

/** An invited visitor's ticket stands in for the invite, which a second device does not have. */
function lacksInvite(context: RequestContext, { invitee }: Invite, status: VisitorStatus): boolean {
  const hasPlace = status.ticket !== null && status.state !== "lapsed";
  return isInviteOnly(context) && invitee === undefined && !hasPlace && status.state !== "ended";
}

async function problemResponse(context: RequestContext, ticket?: SignedTicket): Promise<Response> {
  const status = await queueStatus(context, ticket);
  // A lapsed ticket is ignored before an opening, so its holder joins in time for the shuffle.
  if (status.state === "lapsed" && status.opensInSeconds !== null) return problemResponse(context);
  const invite = hasInvitedPlace(ticket, status) ? {} : await inviteOf(context);
  const refusal = lacksInvite(context, invite, status)
    ? inviteRequired(context, invite.inviteRefused)
    : waitingProblem(context, status, invite.inviteRefused);
  const response = withCors(context.request, refusal);
  attachTicket(context, ticket, response.headers);
  return response;
}

/** Answers a browser's page load or form with the waiting page, and anything else with JSON. */
export async function waitingResponse(
  context: RequestContext,
  held?: SignedTicket,
): Promise<Response> {
  const { request } = context;
  const form = await formOf(request);
  const wantsPage = form !== undefined || (request.method === "GET" && acceptsHtml(request));
  if (!wantsPage) return problemResponse(context, held);

  const pressedButton = form?.outcome === "kept" && form.resentBy === "button";
  const { status, ticket, refusal } = await statusForPage(context, held, pressedButton);
  const invite = await inviteOf(context);
  const isInvited = invite.invitee !== undefined || hasInvitedPlace(ticket, status);
  const linkRefused = isInvited ? undefined : (invite.inviteRefused ?? linkRefusalOf(request));
  const options: PageOptions = { ...refusal, linkRefused };
  if (lacksInvite(context, invite, status)) options.pageState = "uninvited";
  const response =
    form === undefined
      ? waitingPage(context, status, options)
      : await formPage(context, form, status, options);
  response.headers.set(ROOM_HEADER, context.room.name);
  attachTicket(context, ticket, response.headers);
  return response;
}
