// Joining without JavaScript: the page's form is posted, and the browser is sent back to the page.
import { problem } from "../http/answers.ts";
import { cookiesNamed } from "../http/cookies.ts";
import { PROBE_COOKIE } from "../page/names.ts";
import { waitingPage } from "../page/page.ts";
import type { Visit } from "../site.ts";
import { giveTicket } from "../tokens/tickets.ts";
import { join } from "./join.ts";
import { standingOf } from "./standing.ts";

/** The URL that a path leads to, unless that is on another site. */
function sameSiteUrl(path: string, base: string): string | undefined {
  const { origin } = new URL(base);
  return path.startsWith("/") ? URL.parse(origin + path)?.href : undefined;
}

export async function joinByForm(visit: Visit, returnTo: string): Promise<Response> {
  const location = sameSiteUrl(returnTo, visit.request.url);
  if (location === undefined) {
    return problem(400, "bad_return", '"return" must be a path on this site, starting with "/"');
  }
  // A browser that kept no cookie from the page would lose its ticket too, and leave a dead place.
  if (cookiesNamed(visit.request, PROBE_COOKIE).length === 0) {
    return waitingPage(visit, await standingOf(visit, undefined), { returnTo, noCookies: true });
  }
  const joined = await join(visit);
  const headers = new Headers({ location, "cache-control": "no-store" });
  // After a refusal the page offers its button again.
  if (joined !== undefined && !(joined instanceof Response)) giveTicket(visit, joined, headers);
  return new Response(null, { status: 303, headers });
}
