// A ticket has no expiry of its own, however long the wait. Only the room decides that it has
// lapsed, or that a reset has voided it.
import { TICKET_HEADER } from "../../contracts/tokens/pass.ts";
import type { RequestContext } from "../context.ts";
import { type Cookie, cookiesNamed, deleteCookie, setCookie } from "../http/cookies.ts";
import type { Newcomer, Ticket } from "../room/messages.ts";
import { isLive } from "../status/queue-status.ts";
import { validTokensIn } from "./read-tokens.ts";

const COOKIE_SECONDS = 90 * 86_400;

export interface SignedTicket extends Ticket {
  token: string;
  /** True if the visitor does not have this token yet, so the response must set the cookie. */
  isNew: boolean;
}

/** The names are short because every poll carries them. `signTicket` shows what each one holds. */
type TicketClaims = {
  aud: string;
  l: string;
  n: number;
  t: number;
  p: number;
  a?: number;
  i?: true;
  r?: true;
};

const audienceOf = ({ room }: RequestContext): string => `ticket:${room.name}`;

async function signTicket(context: RequestContext, ticket: Ticket): Promise<SignedTicket> {
  const claims: TicketClaims = {
    aud: audienceOf(context),
    // A Worker that knows no lanes must not take a lane's ticket for that number in the main lane.
    l: ticket.lane === undefined ? ticket.line : `${ticket.line}:${ticket.lane}`,
    n: ticket.number,
    t: ticket.joinedAtMs,
    p: ticket.joinedAtPosition,
    a: ticket.addressHash,
    i: ticket.invited,
    r: ticket.afterReset,
  };
  return { ...ticket, token: await context.keyring.sign(claims), isNew: true };
}

/** Joins the line at the room, and signs the ticket. An account gets the ticket that it has. */
export async function requestTicket(
  context: RequestContext,
  newcomer: Newcomer & Pick<Ticket, "afterReset">,
): Promise<SignedTicket | "tooManyJoins" | "ended" | "unreachable"> {
  const { client, background } = context;
  const { afterReset } = newcomer;
  const answer = await client.join(newcomer, background);
  const snapshot = client.latest;
  if (answer === undefined || snapshot === undefined) return "unreachable";
  if (answer === "no") return "ended";
  if (answer === "tooManyJoins") return answer;
  if (typeof answer === "object") return signTicket(context, { ...answer, afterReset });
  const { line, atMs: joinedAtMs, called } = snapshot;
  const joinedAtPosition = Math.max(1, answer - called);
  const invited = newcomer.invitee === undefined ? undefined : true;
  const ticket = {
    line,
    number: answer,
    joinedAtMs,
    joinedAtPosition,
    afterReset,
    invited,
  } as const;
  return signTicket(context, ticket);
}

/** A ticket that was signed by an older key is signed again, so that the key can be retired. */
export async function readTicket(
  context: RequestContext,
  token: string,
): Promise<SignedTicket | undefined> {
  const verified = await context.keyring.verify(token);
  if (verified?.claims.aud !== audienceOf(context)) return undefined;
  const claims = verified.claims as TicketClaims;
  const [line = "", lane] = claims.l.split(":");
  const ticket = {
    line,
    lane,
    number: claims.n,
    joinedAtMs: claims.t,
    joinedAtPosition: claims.p,
    addressHash: claims.a,
    invited: claims.i,
    afterReset: claims.r,
    token,
    isNew: false,
  };
  return verified.isOutdated ? signTicket(context, ticket) : ticket;
}

/** The valid ticket in the header or the cookies. Of several, it is the earliest that is live. */
export async function ticketOf(context: RequestContext): Promise<SignedTicket | undefined> {
  const names = { header: TICKET_HEADER, cookie: ticketCookie(context).name };
  const tickets = await validTokensIn(context.request, names, (token) =>
    readTicket(context, token),
  );
  if (tickets.length <= 1) return tickets[0];

  tickets.sort((one, other) => one.joinedAtMs - other.joinedAtMs);
  for (const ticket of tickets) {
    if (await isLive(context, ticket)) return ticket;
  }
  return tickets.at(-1);
}

/** Puts the visitor's ticket, if they have one, in a response. Only a new one sets the cookie. */
export function attachTicket(
  context: RequestContext,
  ticket: SignedTicket | undefined,
  headers: Headers,
): void {
  if (ticket === undefined) return;
  headers.set(TICKET_HEADER, ticket.token);
  if (!ticket.isNew) return;
  const cookie = { ...ticketCookie(context), value: ticket.token, seconds: COOKIE_SECONDS };
  setCookie(context.request, headers, cookie);
}

export const ticketCookieName = (room: string): string => `surgegate_ticket_${room}`;

function ticketCookie({ room }: RequestContext): Cookie {
  return { name: ticketCookieName(room.name), domain: room.cookieDomain };
}

/** A browser that has its pass is done with its ticket, and starts afresh on its next visit. */
export function expireTicket(context: RequestContext, headers: Headers): void {
  const cookie = ticketCookie(context);
  if (cookiesNamed(context.request, cookie.name).length === 0) return;
  deleteCookie(context.request, headers, cookie);
}
