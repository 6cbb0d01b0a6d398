import { placeOf } from "../room/shuffle.ts";
import { type Ticket, unsigned } from "../room/messages.ts";
import type { Visit } from "../site.ts";
import { type Pass, signPass } from "../tokens/passes.ts";
import type { SignedTicket } from "../tokens/tickets.ts";
import { standingOf } from "../visitor/standing.ts";

/** Another isolate's newer snapshot may have called a ticket that is this close in ours. */
const NEARLY_CALLED_SECONDS = 3;

/** The pass that a ticket buys, if it is called and there is room. */
export async function redeem(visit: Visit, ticket: Ticket): Promise<Pass | undefined> {
  const { link, lifetime, lapsedTickets } = visit;
  const snapshot = await link.snapshot(lifetime);
  if (snapshot?.line !== ticket.line || lapsedTickets.get(ticket.number)) return undefined;
  const position = placeOf(ticket.number, snapshot.shuffles) - snapshot.called;
  if (position > 1 + snapshot.admitPerSecond * NEARLY_CALLED_SECONDS) return undefined;

  const answer = await link.ask({ kind: "redeem", ticket: unsigned(ticket) }, lifetime);
  if (answer === "lapsed") lapsedTickets.set(ticket.number, true);
  return typeof answer === "object" ? signPass(visit, answer) : undefined;
}

/** A pass without a ticket. While people are known to wait, the room is not even asked. */
export async function walkIn(visit: Visit, shadow: boolean): Promise<Pass | undefined> {
  const { link, lifetime } = visit;
  const wasOpen = (link.latest?.phase ?? "open") === "open";
  if (!shadow && !wasOpen && (await link.snapshot(lifetime))?.phase !== "open") return undefined;
  const answer = await link.ask({ kind: "walkIn", shadow }, lifetime);
  return typeof answer === "object" ? signPass(visit, answer) : undefined;
}

/** Someone whose ticket has lapsed is a newcomer again, and may walk in like any other. */
export async function admit(visit: Visit, ticket?: SignedTicket): Promise<Pass | undefined> {
  if (ticket === undefined) return walkIn(visit, false);
  const bought = await redeem(visit, ticket);
  if (bought !== undefined) return bought;
  const { state } = await standingOf(visit, ticket);
  return state === "lapsed" ? walkIn(visit, false) : undefined;
}
