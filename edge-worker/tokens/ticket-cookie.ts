import { type Cookie, cookiesNamed, deleteCookie } from "../http/cookies.ts";
import type { Visit } from "../site.ts";

export function ticketCookie({ room }: Visit): Cookie {
  return { name: `surgegate_ticket_${room.name}`, domain: room.cookieDomain };
}

/** A browser that has its pass is done with its ticket, and starts afresh on its next visit. */
export function expireTicket(visit: Visit, headers: Headers): void {
  const cookie = ticketCookie(visit);
  if (cookiesNamed(visit.request, cookie.name).length === 0) return;
  deleteCookie(visit.request, headers, cookie);
}
