import type { RequestContext } from "../context.ts";
import { roomUnreachable } from "../http/responses.ts";
import { needsInvite } from "../invites/invite-only.ts";
import { inviteRequired, noTicket } from "../status/problems.ts";
import { attachTicket, type SignedTicket, ticketOf } from "../tokens/tickets.ts";
import { canOpenStream, holdConnections, sendToPolling } from "./connections.ts";
import { schedulerOf } from "./stream-scheduler.ts";
import { Subscription } from "./subscription.ts";

/** Each stream ends after a random time, well before it uses a request's 1,000 calls to objects. */
const MIN_LIFE_MS = 180_000;
const MAX_LIFE_MS = 300_000;

const encoder = new TextEncoder();
const between = (min: number, max: number): number => min + Math.random() * (max - min);

async function streamStatuses(
  context: RequestContext,
  ticket: SignedTicket,
  stream: WritableStream,
): Promise<void> {
  const { client, background } = context;
  const streams = schedulerOf(client);
  const writer = stream.getWriter();
  const subscription = new Subscription(ticket);
  const endAtMs = Date.now() + between(MIN_LIFE_MS, MAX_LIFE_MS);
  let preamble = `retry: ${Math.round(between(1000, 5000))}\n`;
  try {
    while (Date.now() < endAtMs) {
      holdConnections(subscription, 1);
      const snapshot = client.latest;
      if (snapshot !== undefined && subscription.isDue(snapshot, Date.now())) {
        const { status, isLast } = await subscription.next(context, snapshot);
        await writer.write(encoder.encode(`${preamble}data: ${JSON.stringify(status)}\n\n`));
        preamble = "";
        if (isLast) break;
      }
      await streams.wait(subscription, background);
    }
    await writer.close();
  } catch {
    // The visitor has gone.
  } finally {
    holdConnections(subscription, 0);
    streams.leave(subscription);
  }
}

/** Serves server-sent events from the isolate's snapshot, so a stream needs no Durable Object. */
export async function getEvents(context: RequestContext): Promise<Response> {
  const ticket = await ticketOf(context);
  if (ticket === undefined) return noTicket(context);
  if ((await context.client.snapshot(context.background)) === undefined) return roomUnreachable();
  if (needsInvite(context, ticket)) return inviteRequired(context);
  if (!canOpenStream(context.env)) return sendToPolling();

  const { readable, writable } = new IdentityTransformStream();
  // Without waitUntil a disconnect would stop the loop short of its `finally`.
  context.background.waitUntil(streamStatuses(context, ticket, writable));
  const headers = new Headers({
    "content-type": "text/event-stream",
    "cache-control": "no-store, no-transform",
  });
  attachTicket(context, ticket, headers);
  return new Response(readable, { headers });
}
