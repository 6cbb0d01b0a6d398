// The calls that a waiting visitor makes, under /.surgegate/rooms/{room}/.
import { visitorPath, type VisitorStatus } from "../../contracts/messages/visitor.ts";
import { redeem } from "../gate/admission.ts";
import { waitingProblem } from "../gate/turn-away.ts";
import { json, problem, roomUnreachable } from "../http/answers.ts";
import { visitorOrigin } from "../http/visitor-origin.ts";
import { placeFrame } from "../page/page.ts";
import { modeOf, type Visit } from "../site.ts";
import { givePass, passOf } from "../tokens/passes.ts";
import { giveTicket, type SignedTicket, ticketOf } from "../tokens/tickets.ts";
import { standingForPage } from "./join-for-page.ts";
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
  const join = visitorOrigin(request) + visitorPath(room.name, "tickets");
  return problem(400, "no_ticket", detail, { join });
}

/** Another tab may have got a pass, whatever has become of the ticket that this one knows. */
async function holdsPass(visit: Visit): Promise<boolean> {
  return (await passOf(visit)) !== undefined;
}

async function statusOfAdmitted(visit: Visit): Promise<VisitorStatus> {
  return asCalled(await standingOf(visit, undefined));
}

async function answerWithoutTicket(visit: Visit): Promise<Response> {
  const mayEnter = (await holdsPass(visit)) || modeOf(visit.env, visit) !== "enforce";
  return mayEnter ? json(await statusOfAdmitted(visit)) : noTicket(visit);
}

export async function postTickets(visit: Visit): Promise<Response> {
  const { url } = visit.request;
  const returnTo = url.includes("?") ? new URL(url).searchParams.get("return") : null;
  if (returnTo !== null) return joinByForm(visit, returnTo);
  if (modeOf(visit.env, visit) === "off" || (await holdsPass(visit))) {
    return json(await statusOfAdmitted(visit));
  }
  const joined = await join(visit);
  if (joined instanceof Response) return joined;
  return statusAnswer(visit, await standingOf(visit, joined), joined);
}

export async function getStatus(visit: Visit): Promise<Response> {
  const ticket = await ticketOf(visit);
  if (ticket === undefined || (await holdsPass(visit))) return answerWithoutTicket(visit);
  const snapshot = await visit.link.snapshot(visit.lifetime);
  if (snapshot === undefined) return roomUnreachable();
  return statusAnswer(visit, await standingOf(visit, ticket), ticket);
}

/** The visitor's place as HTML that refreshes itself, for a frame in a page that has no script. */
export async function getPlace(visit: Visit): Promise<Response> {
  await visit.link.snapshot(visit.lifetime);
  if (await holdsPass(visit)) return placeFrame(visit, await statusOfAdmitted(visit));
  const { status, ticket } = await standingForPage(visit, await ticketOf(visit));
  const response = placeFrame(visit, status);
  if (ticket !== undefined) giveTicket(visit, ticket, response.headers);
  return response;
}

/** Redeems a ticket without a request to the backend. */
export async function postPass(visit: Visit): Promise<Response> {
  const ticket = await ticketOf(visit);
  if (ticket === undefined || modeOf(visit.env, visit) !== "enforce") {
    return answerWithoutTicket(visit);
  }
  const pass = await redeem(visit, ticket);
  if (pass === undefined && (await holdsPass(visit))) return json(await statusOfAdmitted(visit));
  const status = await standingOf(visit, ticket);
  if (pass === undefined) return waitingProblem(visit, status);
  const response = json({ ...asCalled(status), pass: pass.token });
  givePass(visit, pass, response.headers);
  return response;
}
