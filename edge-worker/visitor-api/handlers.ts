// The calls that a waiting visitor makes, under /.surgegate/rooms/{room}/.
import type { VisitorStatus } from "../../contracts/messages/visitor.ts";
import { TICKET_HEADER } from "../../contracts/tokens/pass.ts";
import { redeem } from "../admission/admit.ts";
import { join } from "../admission/join.ts";
import { modeOf, type RequestContext } from "../context.ts";
import { json, JSON_HEADERS, roomUnreachable } from "../http/responses.ts";
import { hasInvitedPlace, inviteOf } from "../invites/invite-of.ts";
import { isStillInviteOnly, needsInvite } from "../invites/invite-only.ts";
import { holdPoll } from "../live/long-poll.ts";
import { statusForPage } from "../page/join-for-page.ts";
import { placeFrame } from "../page/page.ts";
import { asCalled } from "../status/from-snapshot.ts";
import { inviteRequired, noTicket, waitingProblem } from "../status/problems.ts";
import { queueStatus } from "../status/queue-status.ts";
import { attachPass, carriesPass, passOf } from "../tokens/passes.ts";
import { attachTicket, type SignedTicket, ticketOf } from "../tokens/tickets.ts";
import { joinByForm } from "./join-form.ts";

/**
 * Each poll puts its ticket in these headers, and its response copies them at once. Setting the
 * ticket on the response is slower, because workerd then makes another object to collect.
 */
const pollHeaders = new Headers(JSON_HEADERS);

async function statusResponse(context: RequestContext, ticket?: SignedTicket): Promise<Response> {
  const status = await queueStatus(context, ticket);
  const { inviteRefused } = hasInvitedPlace(ticket, status) ? {} : await inviteOf(context);
  const body = inviteRefused === undefined ? status : { ...status, inviteRefused };
  if (ticket?.isNew === false) {
    pollHeaders.set(TICKET_HEADER, ticket.token);
    return json(body, pollHeaders);
  }
  const response = json(body);
  attachTicket(context, ticket, response.headers);
  return response;
}

/**
 * Another tab may have got a pass, whatever has become of the ticket that this one knows. Nearly
 * all polls carry none, and are spared the promises of checking one.
 */
function holdsPass(context: RequestContext): Promise<boolean> | false {
  return carriesPass(context) && passOf(context).then((pass) => pass !== undefined);
}

async function statusOfAdmitted(context: RequestContext): Promise<VisitorStatus> {
  return asCalled(await queueStatus(context));
}

async function responseWithoutTicket(context: RequestContext): Promise<Response> {
  const mayEnter = (await holdsPass(context)) || modeOf(context.env, context) !== "enforce";
  return mayEnter ? json(await statusOfAdmitted(context)) : noTicket(context);
}

export async function postTickets(context: RequestContext): Promise<Response> {
  const { url } = context.request;
  const returnTo = url.includes("?") ? new URL(url).searchParams.get("return") : null;
  if (returnTo !== null) return joinByForm(context, returnTo);
  if (modeOf(context.env, context) === "off" || (await holdsPass(context))) {
    return json(await statusOfAdmitted(context));
  }
  const joined = await join(context);
  if (joined instanceof Response) return joined;
  return statusResponse(context, joined);
}

export async function getStatus(context: RequestContext): Promise<Response> {
  const ticket = await ticketOf(context);
  if (ticket === undefined || (await holdsPass(context))) return responseWithoutTicket(context);
  const snapshot = await context.client.snapshot(context.background);
  if (snapshot === undefined) return roomUnreachable();
  if (needsInvite(context, ticket)) return inviteRequired(context);
  const heldSeconds = context.request.headers.has("prefer") && (await holdPoll(context, ticket));
  const response = await statusResponse(context, ticket);
  if (heldSeconds) response.headers.set("preference-applied", `wait=${heldSeconds}`);
  return response;
}

/** The visitor's place as HTML that refreshes itself, for a frame in a page that has no script. */
export async function getPlace(context: RequestContext): Promise<Response> {
  await context.client.snapshot(context.background);
  if (await holdsPass(context)) return placeFrame(context, await statusOfAdmitted(context));
  const { status, ticket } = await statusForPage(context, await ticketOf(context));
  const response = placeFrame(context, status);
  attachTicket(context, ticket, response.headers);
  return response;
}

/** Redeems a ticket without a request to the backend. */
export async function postPass(context: RequestContext): Promise<Response> {
  const ticket = await ticketOf(context);
  if (ticket === undefined || modeOf(context.env, context) !== "enforce") {
    return responseWithoutTicket(context);
  }
  if (!ticket.invited && (await isStillInviteOnly(context))) return inviteRequired(context);
  const pass = await redeem(context, ticket);
  if (pass === undefined && (await holdsPass(context))) {
    return json(await statusOfAdmitted(context));
  }
  const status = await queueStatus(context, ticket);
  if (pass === undefined) return waitingProblem(context, status);
  const response = json({ ...asCalled(status), pass: pass.token });
  attachPass(context, pass, response.headers);
  return response;
}
