// The calls that a waiting visitor makes, under /.surgegate/rooms/{room}/.
import { visitorPath, type VisitorStatus } from "../../contracts/messages/visitor.ts";
import { redeem } from "../gate/admission.ts";
import { waitingProblem } from "../gate/turn-away.ts";
import { json, problem, roomUnreachable } from "../http/answers.ts";
import { targetOf } from "../http/target.ts";
import { modeOf, type Visit } from "../site.ts";
import { givePass, passOf } from "../tokens/passes.ts";
import { giveTicket, type SignedTicket, ticketOf } from "../tokens/tickets.ts";
import { joinByForm } from "./join-form.ts";
import { join } from "./join.ts";
import { standingOf } from "./standing.ts";
import { asCalled } from "./status.ts";

function statusAnswer(visit: Visit, status: VisitorStatus, ticket?: SignedTicket): Response {
  const response = json(status);
  if (ticket !== undefined) giveTicket(visit, ticket, response.headers);
  return response;
}

export function noTicket({ request, room }: Visit): Response {
  const detail = "send your ticket in the Surgegate-Ticket header or its cookie, or join for one";
  const join = targetOf(request).origin + visitorPath(room.name, "tickets");
  return problem(400, "no_ticket", detail, { join });
}

/** A tab that finds no ticket may have a sibling that has already redeemed it. */
async function answerWithoutTicket(visit: Visit): Promise<Response> {
  const mayEnter = (await passOf(visit)) !== undefined || modeOf(visit.env, visit) !== "enforce";
  return mayEnter ? json(asCalled(await standingOf(visit, undefined))) : noTicket(visit);
}

export async function postTickets(visit: Visit): Promise<Response> {
  const { url } = visit.request;
  const returnTo = url.includes("?") ? new URL(url).searchParams.get("return") : null;
  if (returnTo !== null) return joinByForm(visit, returnTo);
  if (modeOf(visit.env, visit) === "off") return answerWithoutTicket(visit);
  const joined = await join(visit);
  if (joined instanceof Response) return joined;
  return statusAnswer(visit, await standingOf(visit, joined), joined);
}

export async function getStatus(visit: Visit): Promise<Response> {
  const ticket = await ticketOf(visit);
  if (ticket === undefined) return answerWithoutTicket(visit);
  const snapshot = await visit.link.snapshot(visit.lifetime);
  if (snapshot === undefined) return roomUnreachable();
  return statusAnswer(visit, await standingOf(visit, ticket), ticket);
}

/** Redeems a ticket without a request to the backend. */
export async function postPass(visit: Visit): Promise<Response> {
  const ticket = await ticketOf(visit);
  if (ticket === undefined || modeOf(visit.env, visit) !== "enforce") {
    return answerWithoutTicket(visit);
  }
  const pass = await redeem(visit, ticket);
  const status = await standingOf(visit, ticket);
  if (pass === undefined) return waitingProblem(visit, status);
  const response = json({ ...asCalled(status), pass: pass.token });
  givePass(visit, pass, response.headers);
  return response;
}
