import { roomUnreachable } from "../http/answers.ts";
import type { Visit } from "../site.ts";
import { giveTicket, type SignedTicket, ticketOf } from "../tokens/tickets.ts";
import { noTicket } from "../visitor/calls.ts";
import { hasRoomForStream, holdConnections, sendToPolling } from "./connections.ts";
import { Updates } from "./updates.ts";
import { Watch } from "./watch.ts";

/** Streams end on purpose, each at its own time, well inside a request's 1,000 calls to objects. */
const LEAST_LIFE_MS = 180_000;
const MOST_LIFE_MS = 300_000;

const watches = new WeakMap<object, Watch>();
const encoder = new TextEncoder();
const between = (least: number, most: number): number => least + Math.random() * (most - least);

async function pump(visit: Visit, ticket: SignedTicket, stream: WritableStream): Promise<void> {
  const { link, lifetime } = visit;
  const watch = watches.get(link) ?? new Watch(link);
  watches.set(link, watch);
  const writer = stream.getWriter();
  const updates = new Updates(ticket);
  const endAtMs = Date.now() + between(LEAST_LIFE_MS, MOST_LIFE_MS);
  let preamble = `retry: ${Math.round(between(1000, 5000))}\n`;
  try {
    while (Date.now() < endAtMs) {
      holdConnections(updates, 1);
      const snapshot = link.latest;
      if (snapshot !== undefined && updates.isDue(snapshot, Date.now())) {
        const { status, isLast } = await updates.next(visit, snapshot);
        await writer.write(encoder.encode(`${preamble}data: ${JSON.stringify(status)}\n\n`));
        preamble = "";
        if (isLast) break;
      }
      await watch.wait(updates, lifetime);
    }
    await writer.close();
  } catch {
    // The visitor has gone.
  } finally {
    holdConnections(updates, 0);
    watch.leave(updates);
  }
}

/** Server-sent events, from the Worker itself: a stream reads the isolate's snapshot. */
export async function getEvents(visit: Visit): Promise<Response> {
  const ticket = await ticketOf(visit);
  if (ticket === undefined) return noTicket(visit);
  if ((await visit.link.snapshot(visit.lifetime)) === undefined) return roomUnreachable();
  if (!hasRoomForStream(visit.env)) return sendToPolling();

  const { readable, writable } = new IdentityTransformStream();
  // Without waitUntil a disconnect would stop the loop short of its `finally`.
  visit.lifetime.waitUntil(pump(visit, ticket, writable));
  const headers = new Headers({
    "content-type": "text/event-stream",
    "cache-control": "no-store, no-transform",
  });
  giveTicket(visit, ticket, headers);
  return new Response(readable, { headers });
}
