import type { VisitorStatus } from "../../contracts/messages/visitor.ts";
import { modeOf, type RequestContext } from "../context.ts";
import { type Ticket, ticketId, unsigned } from "../room/messages.ts";
import { asCalled, statusOfRoom, statusOfTicket, type TicketWithToken } from "./from-snapshot.ts";
import { isPastClaimWindow, isVoid, placesAhead } from "./lane-position.ts";

/** A hub works out statuses outside any request, so it has only this part of the context. */
export type StatusContext = Omit<RequestContext, "request" | "keyring">;

/** Asks the room itself. An answer of "lapsed" is final, so it is remembered. */
async function hasLapsed(context: StatusContext, ticket: Ticket): Promise<boolean> {
  const { client, background, lapsedTickets } = context;
  if (lapsedTickets.get(ticketId(ticket))) return true;
  const answer = await client.send({ kind: "peek", ticket: unsigned(ticket) }, background);
  if (answer === "lapsed") lapsedTickets.set(ticketId(ticket), true);
  return answer === "lapsed";
}

/** Whether the ticket still holds a place. While the room is unreachable, the answer is yes. */
export async function isLive(context: StatusContext, ticket: Ticket): Promise<boolean> {
  const snapshot = await context.client.snapshot(context.background);
  if (snapshot === undefined) return true;
  if (isVoid(ticket, snapshot)) return false;
  return placesAhead(ticket, snapshot) > 0 || !(await hasLapsed(context, ticket));
}

/** A visitor's status by the newest snapshot that this isolate has. Asking shows presence. */
export async function queueStatus(
  context: StatusContext,
  ticket?: TicketWithToken,
): Promise<VisitorStatus> {
  const snapshot = context.client.latest;
  const { textsVersion } = context.room;
  if (ticket === undefined || snapshot === undefined) {
    return { ...statusOfRoom(snapshot, Date.now()), ticket: ticket?.token ?? null, textsVersion };
  }
  const lapsed =
    isVoid(ticket, snapshot) ||
    context.lapsedTickets.get(ticketId(ticket)) === true ||
    (isPastClaimWindow(ticket, snapshot) && (await hasLapsed(context, ticket)));
  if (!lapsed) context.client.noteSeen(ticket, context.background);
  const status = statusOfTicket(ticket, snapshot, Date.now(), lapsed);
  status.textsVersion = textsVersion;
  return modeOf(context.env, context) === "enforce" ? status : asCalled(status);
}
