import { visitorPath, type VisitorStatus } from "../../contracts/messages/visitor.ts";
import { problem } from "../http/answers.ts";
import { withCors } from "../http/cors.ts";
import { targetOf } from "../http/target.ts";
import { waitingPage } from "../page/page.ts";
import type { Visit } from "../site.ts";
import { giveTicket, type SignedTicket } from "../tokens/tickets.ts";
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
    join: targetOf(request).origin + visitorPath(room.name, "tickets"),
    turnstileSiteKey: room.turnstile?.siteKey,
  });
}

/** The waiting page for a browser, and problem JSON for anything else. */
function waitingAnswer(visit: Visit, status: VisitorStatus): Response {
  const { request } = visit;
  const wantsPage =
    request.method === "GET" && request.headers.get("accept")?.includes("text/html");
  if (wantsPage) return waitingPage(visit, status, { returnTo: targetOf(request).path });
  return withCors(request, waitingProblem(visit, status));
}

export async function turnAway(visit: Visit, ticket?: SignedTicket): Promise<Response> {
  const status = await standingOf(visit, ticket);
  // A ticket from an earlier line must not hide the countdown, and cost its holder the shuffle.
  if (status.state === "lapsed" && status.opensInSeconds !== null) return turnAway(visit);
  const response = waitingAnswer(visit, status);
  if (ticket !== undefined) giveTicket(visit, ticket, response.headers);
  return response;
}
