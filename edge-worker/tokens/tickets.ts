// A ticket has no expiry of its own, however long the wait: only the room lapses it.
import { TICKET_HEADER } from "../../contracts/tokens/pass.ts";
import { cookie, cookiesNamed } from "../http/cookies.ts";
import type { Ticket } from "../room/messages.ts";
import type { Visit } from "../site.ts";
import { tokensIn } from "./carried.ts";

const COOKIE_SECONDS = 90 * 86_400;

export interface SignedTicket extends Ticket {
  token: string;
  /** Not the token that the visitor sent, so it must be handed to them. */
  isNew: boolean;
}

/** Short names, since every poll carries them. */
type TicketClaims = { aud: string; l: string; n: number; t: number; p: number; r?: true };

const audienceOf = ({ room }: Visit): string => `ticket:${room.name}`;
const cookieNameOf = ({ room }: Visit): string => `surgegate_ticket_${room.name}`;

export async function signTicket(visit: Visit, ticket: Ticket): Promise<SignedTicket> {
  const { line, number, joinedAtMs, joinedAtPosition, afterReset } = ticket;
  const aud = audienceOf(visit);
  const claims: TicketClaims = { aud, l: line, n: number, t: joinedAtMs, p: joinedAtPosition };
  const token = await visit.keyring.sign({ ...claims, r: afterReset });
  return { line, number, joinedAtMs, joinedAtPosition, afterReset, token, isNew: true };
}

/** The first valid ticket in the header or the cookies, signed anew if its key is on the way out. */
export async function ticketOf(visit: Visit): Promise<SignedTicket | undefined> {
  for (const token of tokensIn(visit.request, TICKET_HEADER, cookieNameOf(visit))) {
    const verified = await visit.keyring.verify(token);
    if (verified?.claims.aud !== audienceOf(visit)) continue;
    const { l, n, t, p, r } = verified.claims as TicketClaims;
    const ticket = {
      line: l,
      number: n,
      joinedAtMs: t,
      joinedAtPosition: p,
      afterReset: r,
      token,
      isNew: false,
    };
    return verified.isOutdated ? signTicket(visit, ticket) : ticket;
  }
  return undefined;
}

/** What the room needs of a ticket. */
export function unsigned({ line, number, joinedAtMs, joinedAtPosition }: Ticket): Ticket {
  return { line, number, joinedAtMs, joinedAtPosition };
}

export function giveTicket(visit: Visit, { token, isNew }: SignedTicket, headers: Headers): void {
  headers.set(TICKET_HEADER, token);
  if (!isNew) return;
  headers.append("set-cookie", cookie(visit.request, cookieNameOf(visit), token, COOKIE_SECONDS));
}

/** A browser that has its pass is done with its ticket, and starts afresh on its next visit. */
export function expireTicket(visit: Visit, headers: Headers): void {
  const name = cookieNameOf(visit);
  if (cookiesNamed(visit.request, name).length === 0) return;
  headers.append("set-cookie", cookie(visit.request, name, "", 0));
}
