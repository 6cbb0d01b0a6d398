// Joining without JavaScript: the page's form is posted, and the browser is sent back to the page.
import { problem } from "../http/answers.ts";
import { visitorOrigin } from "../http/visitor-origin.ts";
import { waitingPage } from "../page/page.ts";
import type { Visit } from "../site.ts";
import { passOf } from "../tokens/passes.ts";
import { giveTicket } from "../tokens/tickets.ts";
import { joinForPage } from "./join-for-page.ts";
import { standingOf } from "./standing.ts";

/** The URL that a path leads to, unless that is on another site. */
function sameSiteUrl(path: string, origin: string): URL | null {
  return path.startsWith("/") ? URL.parse(origin + path) : null;
}

export async function joinByForm(visit: Visit, returnTo: string): Promise<Response> {
  const url = sameSiteUrl(returnTo, visitorOrigin(visit.request));
  if (url === null) {
    return problem(400, "bad_return", '"return" must be a path on this site, starting with "/"');
  }
  const { ticket, refusal } = (await passOf(visit)) === undefined ? await joinForPage(visit) : {};
  if (refusal !== undefined) {
    const options = { ...refusal, returnTo: url.pathname + url.search };
    return waitingPage(visit, await standingOf(visit, undefined), options);
  }
  const headers = new Headers({ location: url.href, "cache-control": "no-store" });
  if (ticket !== undefined) giveTicket(visit, ticket, headers);
  return new Response(null, { status: 303, headers });
}
