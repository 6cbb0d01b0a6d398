import { ROOM_HEADER } from "../../contracts/messages/visitor.ts";
import type { RequestContext } from "../context.ts";
import { formPage } from "../forms/form-page.ts";
import { formOf } from "../forms/submitted-form.ts";
import { withCors } from "../http/cors.ts";
import { acceptsHtml } from "../http/request.ts";
import { statusForPage } from "../page/join-for-page.ts";
import { waitingPage } from "../page/page.ts";
import { waitingProblem } from "../status/problems.ts";
import { queueStatus } from "../status/queue-status.ts";
import { attachTicket, type SignedTicket } from "../tokens/tickets.ts";

async function problemResponse(context: RequestContext, ticket?: SignedTicket): Promise<Response> {
  const status = await queueStatus(context, ticket);
  // A lapsed ticket is ignored before an opening, so its holder joins in time for the shuffle.
  if (status.state === "lapsed" && status.opensInSeconds !== null) return problemResponse(context);
  const response = withCors(context.request, waitingProblem(context, status));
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
  const response =
    form === undefined
      ? waitingPage(context, status, refusal)
      : await formPage(context, form, status, refusal);
  response.headers.set(ROOM_HEADER, context.room.name);
  attachTicket(context, ticket, response.headers);
  return response;
}
