// The Worker joins the line on behalf of a browser whose page may have no script to do it.
import type { VisitorStatus } from "../../contracts/messages/visitor.ts";
import { cookiesNamed } from "../http/cookies.ts";
import { PROBE_COOKIE } from "../page/names.ts";
import type { PageOptions } from "../page/page.ts";
import { shouldRejoin, troubleOf } from "../page/view.ts";
import type { Visit } from "../site.ts";
import type { SignedTicket } from "../tokens/tickets.ts";
import { join } from "./join.ts";
import { standingOf } from "./standing.ts";

interface PageJoin {
  ticket?: SignedTicket;
  /** How the page says that the join was refused. */
  refusal?: Pick<PageOptions, "scene" | "trouble">;
}

export async function joinForPage(visit: Visit, held?: SignedTicket): Promise<PageJoin> {
  // A browser that kept no cookie from the page would lose its ticket too, and leave a dead place.
  if (held === undefined && cookiesNamed(visit.request, PROBE_COOKIE).length === 0) {
    return { refusal: { scene: "cookies" } };
  }
  const joined = await join(visit);
  if (!(joined instanceof Response)) return { ticket: joined };
  const { code } = await joined.json<{ code: string }>();
  return { ticket: held, refusal: { trouble: troubleOf(code) } };
}

/**
 * The status to show on a page. A visitor whose ticket was voided is put back in line first, as is
 * one who `asksToJoin`. A room with Turnstile leaves that to the page's script.
 */
export async function standingForPage(
  visit: Visit,
  held: SignedTicket | undefined,
  asksToJoin = false,
): Promise<PageJoin & { status: VisitorStatus }> {
  const status = await standingOf(visit, held);
  const joins = (asksToJoin || shouldRejoin(status)) && visit.room.turnstile === undefined;
  if (!joins) return { status, ticket: held };
  const joined = await joinForPage(visit, held);
  return { ...joined, status: await standingOf(visit, joined.ticket) };
}
