import { settings } from "../built-in.ts";
import {
  contextOrRefusal,
  type Incoming,
  isKnownToBeOff,
  type RequestContext,
} from "../context.ts";
import { makePrivate } from "../http/cache-control.ts";
import { cookiesNamed } from "../http/cookies.ts";
import { passNetworkOf } from "../http/pass-network.ts";
import { acceptsHtml } from "../http/request.ts";
import { forward } from "../origin/forward.ts";
import { isDueForRenewal, renewedAt } from "../room/renewal.ts";
import { attachPass, type Pass, passOf, signPass } from "../tokens/passes.ts";
import { notePresence } from "./presence.ts";

/**
 * The renewed pass, if one is due. The Worker signs it without waiting for the room, so that a slow
 * room neither delays a shopper nor lets their pass run out. Only a room that counts its live
 * passes is told, in the background.
 *
 * Call this once the backend has answered, with the time at which the request arrived. A new isolate
 * has usually heard the live settings from the room by then.
 */
export function renewIfDue(
  context: RequestContext,
  pass: Pass,
  nowMs: number,
): Promise<Pass> | undefined {
  const { request, room, endedPasses, roamingPasses, background } = context;
  if (!isDueForRenewal(nowMs, pass, room)) return undefined;
  if (room.maxActive !== undefined) {
    background.waitUntil(endedPasses.reportRenewal(pass, background));
  }
  // A pass is not reported from the network that it names, so it moves only to one that is counted.
  const network = passNetworkOf(request);
  const net = roamingPasses.isCounted(pass, network) ? network : pass.net;
  return signPass(context, renewedAt(nowMs, pass, room), net);
}

/** Hands over a pass, unless another request has ended it while this one was at the backend. */
export function attachPassUnlessEnded(context: RequestContext, pass: Pass, headers: Headers): void {
  if (!context.endedPasses.isKnown(pass)) attachPass(context, pass, headers);
}

/** One context for each room whose pass cookie the request carries. */
function contextsWithPassCookie(incoming: Incoming): RequestContext[] {
  return settings.rooms.flatMap(({ name, passCookie }) => {
    if (cookiesNamed(incoming.request, passCookie).length === 0) return [];
    const context = contextOrRefusal(name, incoming);
    return context instanceof Response || isKnownToBeOff(incoming.env, context) ? [] : [context];
  });
}

async function forwardAndRenew(request: Request, contexts: RequestContext[]): Promise<Response> {
  const arrivedAtMs = Date.now();
  const [answer, passes] = await Promise.all([
    forward(request),
    Promise.all(contexts.map((context) => passOf(context))),
  ]);
  const renewals: { context: RequestContext; pass: Pass }[] = [];
  for (const [index, context] of contexts.entries()) {
    const held = passes[index];
    const pass = held && (await renewIfDue(context, held, arrivedAtMs));
    if (pass !== undefined) renewals.push({ context, pass });
  }
  if (renewals.length === 0) return answer;

  const response = new Response(answer.body, answer);
  makePrivate(response.headers);
  for (const { context, pass } of renewals) attachPassUnlessEnded(context, pass, response.headers);
  return response;
}

/**
 * Forwards a request that needs no pass. Someone who loads such a page, a payment step for example,
 * is still shopping, so the passes in their cookies are renewed. Files and API calls are left alone.
 */
export function forwardUngated(incoming: Incoming): Promise<Response> {
  const { request } = incoming;
  if (!acceptsHtml(request)) return forward(request);
  notePresence(incoming);
  const contexts = contextsWithPassCookie(incoming);
  return contexts.length === 0 ? forward(request) : forwardAndRenew(request, contexts);
}
