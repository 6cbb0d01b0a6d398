// The refusals that tell an app how to get in line.
import { visitorPath, type VisitorStatus } from "../../contracts/messages/visitor.ts";
import type { RequestContext } from "../context.ts";
import { visitorOrigin } from "../http/request.ts";
import { problem } from "../http/responses.ts";

const DETAILS: Record<VisitorStatus["state"], string> = {
  waiting: "there is a line; POST to the join URL for a ticket, or wait until yours is called",
  called: "your ticket is called, but the room is at its limit for a moment; try again",
  lapsed: "your turn is over; POST to the join URL to get in line again",
  paused: "admissions are paused; POST to the join URL for a ticket, or keep yours",
  ended: "this room has ended",
};

export function waitingProblem({ request, room }: RequestContext, status: VisitorStatus): Response {
  return problem(429, "waiting_room", DETAILS[status.state], {
    ...status,
    room: room.name,
    join: visitorOrigin(request) + visitorPath(room.name, "tickets"),
    turnstileSiteKey: room.turnstile?.siteKey,
  });
}

export function noTicket({ request, room }: RequestContext): Response {
  const detail = "send your ticket in the Surgegate-Ticket header or its cookie, or join for one";
  const join = visitorOrigin(request) + visitorPath(room.name, "tickets");
  return problem(400, "no_ticket", detail, { join });
}
