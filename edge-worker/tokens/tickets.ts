// A ticket has no expiry of its own, however long the wait: only the room lapses it.
import { TICKET_HEADER } from "../../contracts/tokens/pass.ts";
import { setCookie } from "../http/cookies.ts";
import type { Ticket } from "../room/messages.ts";
import type { Visit } from "../site.ts";
import { isLive } from "../visitor/standing.ts";
import { validTokensIn } from "./carried.ts";
import { ticketCookie } from "./ticket-cookie.ts";

const COOKIE_SECONDS = 90 * 86_400;

export interface SignedTicket extends Ticket {
  token: string;
  /** Not the token that the visitor sent, so it must be handed to them. */
  isNew: boolean;
}

/** Short names, since every poll carries them. */
type TicketClaims = { aud: string; l: string; n: number; t: number; p: number; r?: true };

const audienceOf = ({ room }: Visit): string => `ticket:${room.name}`;

export async function signTicket(visit: Visit, ticket: Ticket): Promise<SignedTicket> {
  const { line, number, joinedAtMs, joinedAtPosition, afterReset } = ticket;
  const aud = audienceOf(visit);
  const claims: TicketClaims = { aud, l: line, n: number, t: joinedAtMs, p: joinedAtPosition };
  const token = await visit.keyring.sign({ ...claims, r: afterReset });
  return { line, number, joinedAtMs, joinedAtPosition, afterReset, token, isNew: true };
}

/** A ticket whose key is on the way out is signed anew. */
async function readTicket(visit: Visit, token: string): Promise<SignedTicket | undefined> {
  const verified = await visit.keyring.verify(token);
  if (verified?.claims.aud !== audienceOf(visit)) return undefined;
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

/** The valid ticket in the header or the cookies. Of several, it is the earliest that is live. */
export async function ticketOf(visit: Visit): Promise<SignedTicket | undefined> {
  const names = { header: TICKET_HEADER, cookie: ticketCookie(visit).name };
  const tickets = await validTokensIn(visit.request, names, (token) => readTicket(visit, token));
  if (tickets.length <= 1) return tickets[0];

  tickets.sort((one, other) => one.joinedAtMs - other.joinedAtMs);
  for (const ticket of tickets) {
    if (await isLive(visit, ticket)) return ticket;
  }
  return tickets.at(-1);
}

export function giveTicket(visit: Visit, { token, isNew }: SignedTicket, headers: Headers): void {
  headers.set(TICKET_HEADER, token);
  if (!isNew) return;
  const cookie = { ...ticketCookie(visit), value: token, seconds: COOKIE_SECONDS };
  setCookie(visit.request, headers, cookie);
}
