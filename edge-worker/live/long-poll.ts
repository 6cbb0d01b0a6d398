// A poll that sends `Prefer: wait=25` (RFC 7240) is held until there is news, so that a visitor who
// can have no stream still learns of an end or a notice at once.
import type { RequestContext } from "../context.ts";
import type { SignedTicket } from "../tokens/tickets.ts";
import { canOpenStream, holdConnections } from "./connections.ts";
import { schedulerOf } from "./stream-scheduler.ts";
import { Subscription } from "./subscription.ts";

async function waitForNews(
  context: RequestContext,
  subscription: Subscription,
  untilMs: number,
): Promise<void> {
  const { client, background } = context;
  const streams = schedulerOf(client);
  const hasNews = (): boolean => client.latest !== undefined && subscription.hasNews(client.latest);
  try {
    while (Date.now() < untilMs && !hasNews()) {
      holdConnections(subscription, 1);
      await streams.wait(subscription, background, untilMs - Date.now());
    }
  } finally {
    holdConnections(subscription, 0);
    streams.leave(subscription);
  }
}

/**
 * Resolves to the seconds for which the poll could be held, or at once to `undefined` if it is not
 * held. The limit is `retryAfterSeconds`, so positions are as current as with plain polls.
 */
export async function holdPoll(
  context: RequestContext,
  ticket: SignedTicket,
): Promise<number | undefined> {
  const { request, env, client, background } = context;
  const asked = Number(/\bwait=(\d+)/i.exec(request.headers.get("prefer") ?? "")?.[1]);
  if (!(asked > 0) || client.latest === undefined || !canOpenStream(env)) return undefined;
  const subscription = new Subscription(ticket);
  const { status, isLast } = await subscription.next(context, client.latest);
  if (isLast || (status.state !== "waiting" && status.state !== "paused")) return undefined;

  const seconds = Math.min(asked, status.retryAfterSeconds);
  const waiting = waitForNews(context, subscription, Date.now() + seconds * 1000);
  // Without waitUntil a disconnect would stop the loop short of its `finally`.
  background.waitUntil(waiting);
  await waiting;
  return seconds;
}
