// Joining without JavaScript: the page's form is posted, and the browser is sent back to the page.
import type { RequestContext } from "../context.ts";
import { sameSiteUrl } from "../http/request.ts";
import { badReturn } from "../http/responses.ts";
import { joinForPage } from "../page/join-for-page.ts";
import { waitingPage } from "../page/page.ts";
import { queueStatus } from "../status/queue-status.ts";
import { passOf } from "../tokens/passes.ts";
import { attachTicket } from "../tokens/tickets.ts";

export async function joinByForm(context: RequestContext, returnTo: string): Promise<Response> {
  const url = sameSiteUrl(returnTo, context.request);
  if (url === null) return badReturn();
  const { ticket, refusal } =
    (await passOf(context)) === undefined ? await joinForPage(context) : {};
  if (refusal !== undefined) {
    const options = { ...refusal, returnTo: url.pathname + url.search };
    return waitingPage(context, await queueStatus(context), options);
  }
  const headers = new Headers({ location: url.href, "cache-control": "no-store" });
  attachTicket(context, ticket, headers);
  return new Response(null, { status: 303, headers });
}
