// An invite link is answered with a redirect to the same URL without the invite, on every route. So
// the invite reaches neither the backend, nor the address bar, nor another site in a Referer.
import { INVITE_LINK_PREFIX, INVITE_PARAMETER } from "../../contracts/tokens/invite.ts";
import { settings } from "../built-in.ts";
import { contextOrRefusal, type Incoming } from "../context.ts";
import { withCors } from "../http/cors.ts";
import { targetOf, visitorOrigin } from "../http/request.ts";
import { attachInvite, type LinkRefusal, setLinkRefusal } from "../invites/cookies.ts";
import { verifyInvite } from "../invites/verify.ts";
import { classify } from "./gate.ts";

const MARKER = `${INVITE_PARAMETER}=`;
/** A mail template that escapes its links twice leaves "amp;" in front of the name. */
const INVITE_PAIR = new RegExp(`^(?:amp;)?${MARKER}`);

interface InviteLink {
  token: string;
  /** The path and query without the invite. The rest is kept as it was written. */
  path: string;
}

export function inviteLinkOf(request: Request): InviteLink | undefined {
  if (!request.url.includes(MARKER)) return undefined;
  const [asked = "", ...afterMark] = targetOf(request).path.split("?");
  // A template that appends the invite to a link which has a query writes a second "?".
  const pairs = afterMark.join("?").replaceAll(`?${MARKER}`, `&${MARKER}`).split("&");
  const token = pairs.findLast((pair) => INVITE_PAIR.test(pair))?.replace(INVITE_PAIR, "");
  if (token === undefined) return undefined;
  const isFromEnvoy = asked.startsWith(`${INVITE_LINK_PREFIX}/`);
  const path = isFromEnvoy ? asked.slice(INVITE_LINK_PREFIX.length) : asked;
  const query = pairs.filter((pair) => !INVITE_PAIR.test(pair)).join("&");
  return { token, path: query === "" ? path : `${path}?${query}` };
}

/** Sets the cookie of each room that the invite names. Returns why it is of no use, if it is not. */
async function keepInvite(
  incoming: Incoming,
  { token, path }: InviteLink,
  headers: Headers,
): Promise<LinkRefusal | undefined> {
  const { request, env } = incoming;
  const invite = await verifyInvite(token, env);
  if (typeof invite === "string") return invite;
  const rooms = settings.rooms.map(({ name }) => name).filter((it) => invite.rooms.includes(it));
  for (const room of rooms) {
    const context = contextOrRefusal(room, incoming);
    if (!(context instanceof Response)) await attachInvite(context, invite, headers);
  }
  const route = classify(targetOf(request).authority, path, request);
  const roomOfPage = "room" in route ? route.room : undefined;
  const fits = roomOfPage === undefined ? rooms.length > 0 : rooms.includes(roomOfPage);
  return fits ? undefined : "foreign";
}

export async function openInviteLink(incoming: Incoming, link: InviteLink): Promise<Response> {
  const { request } = incoming;
  const location = visitorOrigin(request) + link.path;
  const headers = new Headers({ location, "cache-control": "no-store" });
  setLinkRefusal(request, await keepInvite(incoming, link, headers), headers);
  // A 307 makes the client repeat its method and body.
  const status = request.method === "GET" || request.method === "HEAD" ? 302 : 307;
  return withCors(request, new Response(null, { status, headers }));
}
