import type { VisitorStatus } from "../../contracts/messages/visitor.ts";
import type { Env } from "../env.ts";
import type { Lifetime } from "../relay/batcher.ts";
import { type Snapshot, type Ticket, unsigned } from "../room/messages.ts";
import { placeOf } from "../room/shuffle.ts";
import { type Door, modeOf } from "../site.ts";
import { asCalled, isVoid, statusOfRoom, statusOfTicket } from "./status.ts";

export interface Inquiry extends Door {
  env: Env;
  lifetime: Lifetime;
}

/** Asks the room itself. An answer of "lapsed" is final, so it is remembered. */
async function hasLapsed(inquiry: Inquiry, ticket: Ticket): Promise<boolean> {
  const { link, lifetime, lapsedTickets } = inquiry;
  if (lapsedTickets.get(ticket.number)) return true;
  const answer = await link.ask({ kind: "peek", ticket: unsigned(ticket) }, lifetime);
  if (answer === "lapsed") lapsedTickets.set(ticket.number, true);
  return answer === "lapsed";
}

/** Whether the ticket still holds a place. While the room is unreachable it is taken to. */
export async function isLive(inquiry: Inquiry, ticket: Ticket): Promise<boolean> {
  const snapshot = await inquiry.link.snapshot(inquiry.lifetime);
  if (snapshot === undefined) return true;
  if (isVoid(ticket, snapshot)) return false;
  const isCalled = placeOf(ticket.number, snapshot.shuffles) <= snapshot.called;
  return !isCalled || !(await hasLapsed(inquiry, ticket));
}

/** Past the claim window, only the room knows whether a visitor got in, is held up or lapsed. */
export function isPastClaimWindow(ticket: Ticket, snapshot: Snapshot): boolean {
  return placeOf(ticket.number, snapshot.shuffles) <= snapshot.lapsedThrough;
}

/** A visitor's status by the newest snapshot that this isolate has. */
export async function standingOf(
  inquiry: Inquiry,
  ticket: (Ticket & { token: string }) | undefined,
): Promise<VisitorStatus> {
  const snapshot = inquiry.link.latest;
  if (ticket === undefined || snapshot === undefined) {
    return { ...statusOfRoom(snapshot, Date.now()), ticket: ticket?.token ?? null };
  }
  const lapsed =
    isVoid(ticket, snapshot) ||
    inquiry.lapsedTickets.get(ticket.number) === true ||
    (isPastClaimWindow(ticket, snapshot) && (await hasLapsed(inquiry, ticket)));
  const status = statusOfTicket(ticket, snapshot, Date.now(), lapsed);
  return modeOf(inquiry.env, inquiry) === "enforce" ? status : asCalled(status);
}
