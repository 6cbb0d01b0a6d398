// The Worker joins the line on behalf of a browser whose page may have no script to do it.
import type { VisitorStatus } from "../../contracts/messages/visitor.ts";
import { join } from "../admission/join.ts";
import type { RequestContext } from "../context.ts";
import { cookiesNamed } from "../http/cookies.ts";
import { PROBE_COOKIE } from "../http/page-names.ts";
import { queueStatus } from "../status/queue-status.ts";
import type { SignedTicket } from "../tokens/tickets.ts";
import type { PageOptions } from "./page.ts";
import { shouldRejoin, warningFor } from "./view.ts";

interface PageJoin {
  ticket?: SignedTicket;
  /** What the page should show if the join was refused. */
  refusal?: Pick<PageOptions, "pageState" | "warning">;
}

export async function joinForPage(context: RequestContext, held?: SignedTicket): Promise<PageJoin> {
  // A browser that drops cookies would lose its ticket too, and leave an unused place in line.
  if (held === undefined && cookiesNamed(context.request, PROBE_COOKIE).length === 0) {
    return { refusal: { pageState: "cookies" } };
  }
  const joined = await join(context);
  if (!(joined instanceof Response)) return { ticket: joined };
  const { code } = await joined.json<{ code: string }>();
  if (code === "invite_required") return { refusal: { pageState: "uninvited" } };
  return { ticket: held, refusal: { warning: warningFor(code) } };
}

/**
 * The status to show on a page. A visitor whose ticket was voided, or who `wantsToJoin`, is put in
 * line first. In a room with Turnstile only the page's script can join.
 */
export async function statusForPage(
  context: RequestContext,
  held: SignedTicket | undefined,
  wantsToJoin = false,
): Promise<PageJoin & { status: VisitorStatus }> {
  const status = await queueStatus(context, held);
  const joins = (wantsToJoin || shouldRejoin(status)) && context.room.turnstile === undefined;
  if (!joins) return { status, ticket: held };
  const joined = await joinForPage(context, held);
  return { ...joined, status: await queueStatus(context, joined.ticket) };
}
