// Continuing on another device. A short-lived link, shown as a QR code, gives the second device a
// copy of the ticket. Both devices then hold one place, and the room gives them the same pass.
import { renderSVG } from "uqr";
import { OVERFLOW_LANE } from "../../contracts/messages/lanes.ts";
import { type Transfer, visitorPath } from "../../contracts/messages/visitor.ts";
import type { RequestContext } from "../context.ts";
import { sameSiteUrl, visitorOrigin } from "../http/request.ts";
import { badReturn, json } from "../http/responses.ts";
import { noTicket } from "../status/problems.ts";
import { isLive, queueStatus } from "../status/queue-status.ts";
import { attachTicket, readTicket, type SignedTicket, ticketOf } from "../tokens/tickets.ts";
import { setLinkRefusal } from "./cookies.ts";

/** The text `transferHelp` states this time. */
const CODE_SECONDS = 600;
const AUDIENCE_PREFIX = "transfer:";
/** A longer path makes the QR code too dense to scan from a screen. */
const MAX_RETURN_LENGTH = 400;
/** The blank margin that the QR standard asks for, in modules. */
const QUIET_ZONE = 4;

function returnUrl({ request }: RequestContext): URL | null {
  const path = new URL(request.url).searchParams.get("return") ?? "/";
  return sameSiteUrl(path, request);
}

async function transferLink(context: RequestContext): Promise<string | Response> {
  const { request, room, keyring } = context;
  const page = returnUrl(context);
  if (page === null) return badReturn();
  const ticket = await ticketOf(context);
  const claims = ticket && (await keyring.verify(ticket.token))?.claims;
  if (claims === undefined) return noTicket(context);

  const exp = Math.floor(Date.now() / 1000) + CODE_SECONDS;
  const code = await keyring.sign({ ...claims, aud: AUDIENCE_PREFIX + String(claims.aud), exp });
  const paths = [page.pathname + page.search, page.pathname].map(encodeURIComponent);
  const path = paths.find(({ length }) => length <= MAX_RETURN_LENGTH) ?? "/";
  return `${visitorOrigin(request)}${visitorPath(room.name, "continue")}?code=${code}&return=${path}`;
}

const qrCodeOf = (link: string): string => renderSVG(link, { border: QUIET_ZONE, pixelSize: 1 });

export async function getTransfer(context: RequestContext): Promise<Response> {
  const url = await transferLink(context);
  if (url instanceof Response) return url;
  const qrCode = `data:image/svg+xml;base64,${btoa(qrCodeOf(url))}`;
  return json({ url, qrCode, expiresInSeconds: CODE_SECONDS } satisfies Transfer);
}

/** The QR code alone, for a page that has no script. */
export async function getQrCode(context: RequestContext): Promise<Response> {
  const url = await transferLink(context);
  if (url instanceof Response) return url;
  const headers = { "content-type": "image/svg+xml", "cache-control": "no-store" };
  return new Response(qrCodeOf(url), { headers });
}

async function ticketInCode(context: RequestContext): Promise<SignedTicket | undefined> {
  const { request, keyring } = context;
  const verified = await keyring.verify(new URL(request.url).searchParams.get("code") ?? "");
  const { aud, exp = 0, ...claims } = verified?.claims ?? {};
  const isCode = typeof aud === "string" && aud.startsWith(AUDIENCE_PREFIX);
  if (!isCode || Date.now() >= exp * 1000) return undefined;
  const token = await keyring.sign({ aud: aud.slice(AUDIENCE_PREFIX.length), ...claims });
  return readTicket(context, token);
}

/** Anyone can send a visitor their link, which must not cost that visitor a better place. */
async function holdsBetterPlace(context: RequestContext, offered: SignedTicket): Promise<boolean> {
  const held = await ticketOf(context);
  if (held === undefined || !(await isLive(context, held))) return false;
  if (!(await isLive(context, offered))) return true;
  const [own, other] = [await queueStatus(context, held), await queueStatus(context, offered)];
  if (held.lane === offered.lane) return (own.position ?? 0) < (other.position ?? 0);
  if (own.etaSeconds !== null && other.etaSeconds !== null)
    return own.etaSeconds < other.etaSeconds;
  // While the line stands still there is no estimate, so the kinds of the tickets decide.
  return offered.lane === OVERFLOW_LANE || (held.invited === true && offered.invited !== true);
}

/** Where the link leads. It sets the ticket's cookie, and redirects to the page that was waited for. */
export async function getContinue(context: RequestContext): Promise<Response> {
  const page = returnUrl(context);
  if (page === null) return badReturn();
  const headers = new Headers({ location: page.href, "cache-control": "no-store" });
  const ticket = await ticketInCode(context);
  setLinkRefusal(context.request, ticket === undefined ? "transferExpired" : undefined, headers);
  if (ticket !== undefined && !(await holdsBetterPlace(context, ticket))) {
    attachTicket(context, { ...ticket, isNew: true }, headers);
  }
  return new Response(null, { status: 303, headers });
}
