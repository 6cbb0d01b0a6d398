import { problem } from "../http/answers.ts";
import { stubOf } from "../relay/stubs.ts";
import type { Visit } from "../site.ts";
import { ticketOf } from "../tokens/tickets.ts";
import { noTicket } from "../visitor/calls.ts";
import { hasRoomForSocket, sendToPolling } from "./connections.ts";
import { hubName } from "./hub-name.ts";
import { VERIFIED_TICKET_HEADER } from "./hub-object.ts";

/**
 * Browsers ask for compression, whose state would make each socket four times as large. workerd
 * grants it unless the answer names another extension, and leaves a name it does not know unsent.
 */
const NO_COMPRESSION = { "sec-websocket-extensions": "none" };

/** Hands a WebSocket to its ticket's hub. */
export async function getSocket(visit: Visit): Promise<Response> {
  const { request, env, room } = visit;
  if (request.headers.get("upgrade")?.toLowerCase() !== "websocket") {
    return problem(426, "upgrade_required", "open this URL as a WebSocket");
  }
  const ticket = await ticketOf(visit);
  if (ticket === undefined) return noTicket(visit);
  if (!hasRoomForSocket(env)) return sendToPolling();
  const headers = { upgrade: "websocket", [VERIFIED_TICKET_HEADER]: JSON.stringify(ticket) };
  try {
    const answer = await stubOf(env.HUBS, hubName(room.name, ticket)).fetch(request.url, {
      headers,
    });
    const { webSocket } = answer;
    if (webSocket === null) return sendToPolling();
    return new Response(null, { status: 101, webSocket, headers: NO_COMPRESSION });
  } catch {
    return sendToPolling();
  }
}
