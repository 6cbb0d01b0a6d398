import { ROOM_HEADER, visitorPath, type VisitorStatus } from "../../contracts/messages/visitor.ts";
import { formPage } from "../forms/form-page.ts";
import { acceptsHtml, formOf } from "../forms/submitted-form.ts";
import { problem } from "../http/answers.ts";
import { withCors } from "../http/cors.ts";
import { visitorOrigin } from "../http/visitor-origin.ts";
import { waitingPage } from "../page/page.ts";
import type { Visit } from "../site.ts";
import { giveTicket, type SignedTicket } from "../tokens/tickets.ts";
import { standingForPage } from "../visitor/join-for-page.ts";
import { standingOf } from "../visitor/standing.ts";

const DETAILS: Record<VisitorStatus["state"], string> = {
  waiting: "there is a line; POST to the join URL for a ticket, or wait until yours is called",
  called: "your ticket is called, but the door is full for a moment; try again",
  lapsed: "your turn is over; POST to the join URL to get in line again",
  paused: "admissions are paused; POST to the join URL for a ticket, or keep yours",
  ended: "this room has ended",
};

export function waitingProblem({ request, room }: Visit, status: VisitorStatus): Response {
  return problem(429, "waiting_room", DETAILS[status.state], {
    ...status,
    room: room.name,
    join: visitorOrigin(request) + visitorPath(room.name, "tickets"),
    turnstileSiteKey: room.turnstile?.siteKey,
  });
}

async function answerWithProblem(visit: Visit, ticket?: SignedTicket): Promise<Response> {
  const status = await standingOf(visit, ticket);
  // A ticket from an earlier line must not hide the countdown, and cost its holder the shuffle.
  if (status.state === "lapsed" && status.opensInSeconds !== null) return answerWithProblem(visit);
  const response = withCors(visit.request, waitingProblem(visit, status));
  if (ticket !== undefined) giveTicket(visit, ticket, response.headers);
  return response;
}

/** The waiting page for a browser's page or form, and problem JSON for anything else. */
export async function turnAway(visit: Visit, held?: SignedTicket): Promise<Response> {
  const { request } = visit;
  const form = await formOf(request);
  const wantsPage = form !== undefined || (request.method === "GET" && acceptsHtml(request));
  if (!wantsPage) return answerWithProblem(visit, held);

  const pressedButton = form?.outcome === "kept" && form.resentBy === "button";
  const { status, ticket, refusal } = await standingForPage(visit, held, pressedButton);
  const response =
    form === undefined
      ? waitingPage(visit, status, refusal)
      : await formPage(visit, form, status, refusal);
  response.headers.set(ROOM_HEADER, visit.room.name);
  if (ticket !== undefined) giveTicket(visit, ticket, response.headers);
  return response;
}
