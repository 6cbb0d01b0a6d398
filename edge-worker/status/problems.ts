// The refusals that tell an app how to get in line.
import {
  type InviteRefusal,
  visitorPath,
  type VisitorStatus,
} from "../../contracts/messages/visitor.ts";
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

const INVITE_DETAILS: Record<InviteRefusal, string> = {
  invalid: "yours is invalid: it is forged or damaged, lacks a claim, or names an unknown key",
  expired: "yours has expired",
  early: "yours is not valid yet",
  foreign: "yours is for another room",
};

function howToJoin({ request, room }: RequestContext): object {
  return {
    room: room.name,
    join: visitorOrigin(request) + visitorPath(room.name, "tickets"),
    turnstileSiteKey: room.turnstile?.siteKey,
  };
}

export function waitingProblem(
  context: RequestContext,
  status: VisitorStatus,
  inviteRefused?: InviteRefusal,
): Response {
  const more = { ...status, ...howToJoin(context), inviteRefused };
  return problem(429, "waiting_room", DETAILS[status.state], more);
}

export function inviteRequired(context: RequestContext, inviteRefused?: InviteRefusal): Response {
  const why = inviteRefused ? INVITE_DETAILS[inviteRefused] : "send one in Surgegate-Invite";
  const more = { ...howToJoin(context), inviteRefused };
  return problem(
    403,
    "invite_required",
    `this room admits only visitors with an invite; ${why}`,
    more,
  );
}

export function noTicket({ request, room }: RequestContext): Response {
  const detail = "send your ticket in the Surgegate-Ticket header or its cookie, or join for one";
  const join = visitorOrigin(request) + visitorPath(room.name, "tickets");
  return problem(400, "no_ticket", detail, { join });
}
