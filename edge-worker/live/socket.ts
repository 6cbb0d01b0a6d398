import type { RequestContext } from "../context.ts";
import { problem } from "../http/responses.ts";
import { isStillInviteOnly } from "../invites/invite-only.ts";
import { stubOf } from "../room-client/stubs.ts";
import { inviteRequired, noTicket } from "../status/problems.ts";
import { ticketOf } from "../tokens/tickets.ts";
import { canOpenSocket, sendToPolling } from "./connections.ts";
import { hubName } from "./hub-name.ts";
import { VERIFIED_TICKET_HEADER } from "./hub-object.ts";

/**
 * Browsers ask for compression, whose state would make each socket four times as large. workerd
 * grants it unless the answer names another extension, and leaves a name it does not know unsent.
 * Cloudflare does not promise to leave it unsent, and a browser would refuse it, so it is not used there.
 */
const NO_COMPRESSION = { "sec-websocket-extensions": "none" };

/** Hands a WebSocket to its ticket's hub. */
export async function getSocket(context: RequestContext): Promise<Response> {
  const { request, env, room } = context;
  if (request.headers.get("upgrade")?.toLowerCase() !== "websocket") {
    return problem(426, "upgrade_required", "open this URL as a WebSocket");
  }
  const ticket = await ticketOf(context);
  if (ticket === undefined) return noTicket(context);
  if (!ticket.invited && (await isStillInviteOnly(context))) return inviteRequired(context);
  if (!canOpenSocket(env)) return sendToPolling();
  const headers = { upgrade: "websocket", [VERIFIED_TICKET_HEADER]: JSON.stringify(ticket) };
  try {
    const hub = stubOf(env.HUBS, hubName(room.name, ticket));
    const { webSocket } = await hub.fetch(request.url, { headers });
    if (webSocket === null) return sendToPolling();
    const extensions = env.SURGEGATE_PLATFORM === "cloudflare" ? {} : NO_COMPRESSION;
    return new Response(null, { status: 101, webSocket, headers: extensions });
  } catch {
    return sendToPolling();
  }
}
