import type { VisitorStatus } from "../../contracts/messages/visitor.ts";
import { modeOf, type RequestContext } from "../context.ts";
import { type Snapshot, type Ticket, unsigned } from "../room/messages.ts";
import { placeOf } from "../room/shuffle.ts";
import {
  asCalled,
  isVoid,
  statusOfRoom,
  statusOfTicket,
  type TicketWithToken,
} from "./from-snapshot.ts";

/** A hub works out statuses outside any request, so it has only this part of the context. */
export type StatusContext = Omit<RequestContext, "request" | "keyring">;

/** Asks the room itself. An answer of "lapsed" is final, so it is remembered. */
async function hasLapsed(context: StatusContext, ticket: Ticket): Promise<boolean> {
  const { client, background, lapsedTickets } = context;
  if (lapsedTickets.get(ticket.number)) return true;
  const answer = await client.send({ kind: "peek", ticket: unsigned(ticket) }, background);
  if (answer === "lapsed") lapsedTickets.set(ticket.number, true);
  return answer === "lapsed";
}

/** Whether the ticket still holds a place. While the room is unreachable, the answer is yes. */
export async function isLive(context: StatusContext, ticket: Ticket): Promise<boolean> {
  const snapshot = await context.client.snapshot(context.background);
  if (snapshot === undefined) return true;
  if (isVoid(ticket, snapshot)) return false;
  const isCalled = placeOf(ticket.number, snapshot.shuffles) <= snapshot.called;
  return !isCalled || !(await hasLapsed(context, ticket));
}

/** Past the claim window, only the room knows whether a ticket is used, blocked or lapsed. */
export function isPastClaimWindow(ticket: Ticket, snapshot: Snapshot): boolean {
  return placeOf(ticket.number, snapshot.shuffles) <= snapshot.lapsedThrough;
}

/** A visitor's status by the newest snapshot that this isolate has. */
export async function queueStatus(
  context: StatusContext,
  ticket?: TicketWithToken,
): Promise<VisitorStatus> {
  const snapshot = context.client.latest;
  if (ticket === undefined || snapshot === undefined) {
    return { ...statusOfRoom(snapshot, Date.now()), ticket: ticket?.token ?? null };
  }
  const lapsed =
    isVoid(ticket, snapshot) ||
    context.lapsedTickets.get(ticket.number) === true ||
    (isPastClaimWindow(ticket, snapshot) && (await hasLapsed(context, ticket)));
  const status = statusOfTicket(ticket, snapshot, Date.now(), lapsed);
  return modeOf(context.env, context) === "enforce" ? status : asCalled(status);
}
