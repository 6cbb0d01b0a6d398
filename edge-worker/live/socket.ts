import { problem } from "../http/answers.ts";
import { stubOf } from "../relay/stubs.ts";
import type { Visit } from "../site.ts";
import { ticketOf } from "../tokens/tickets.ts";
import { noTicket } from "../visitor/calls.ts";
import { hasRoomForSocket, sendToPolling } from "./connections.ts";
import { hubName } from "./hub-name.ts";
import { VERIFIED_TICKET_HEADER } from "./hub-object.ts";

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
    return answer.status === 101 ? answer : sendToPolling();
  } catch {
    return sendToPolling();
  }
}
