import { settings } from "../built-in.ts";
import { contextOrRefusal, type Incoming, type RequestContext } from "../context.ts";
import { cookiesNamed } from "../http/cookies.ts";
import { isVoid } from "../status/lane-position.ts";
import { ticketCookieName, ticketOf } from "../tokens/tickets.ts";

async function noteTicket(context: RequestContext): Promise<void> {
  const { client, background } = context;
  const ticket = await ticketOf(context);
  const snapshot = ticket && (await client.snapshot(background));
  if (ticket && snapshot && !isVoid(ticket, snapshot)) client.noteSeen(ticket, background);
}

/** Someone who reads the site's other pages while they wait is still there. The page is not held up. */
export function notePresence(incoming: Incoming): void {
  for (const { name } of settings.rooms) {
    if (cookiesNamed(incoming.request, ticketCookieName(name)).length === 0) continue;
    const context = contextOrRefusal(name, incoming);
    if (!(context instanceof Response)) incoming.background.waitUntil(noteTicket(context));
  }
}
