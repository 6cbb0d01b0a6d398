import { settings } from "../built-in.ts";
import { isKnownToBeOff, keyringOf, type RequestContext, roomContextOf } from "../context.ts";
import type { Env } from "../env.ts";
import { makePrivate } from "../http/cache-control.ts";
import { cookiesNamed } from "../http/cookies.ts";
import { acceptsHtml } from "../http/request.ts";
import { forward } from "../origin/forward.ts";
import type { Background } from "../room-client/batcher.ts";
import { isDueForRenewal, renewedAt } from "../room/renewal.ts";
import { attachPass, type Pass, passOf, signPass } from "../tokens/passes.ts";

/**
 * The renewed pass, if one is due. The Worker signs it without waiting for the room, so that a slow
 * room neither delays a shopper nor lets their pass run out. Only a room that counts its live
 * passes is told, in the background.
 */
export function renewIfDue(context: RequestContext, pass: Pass): Promise<Pass> | undefined {
  const { room, endedPasses, background } = context;
  const nowMs = Date.now();
  if (!isDueForRenewal(nowMs, pass, room)) return undefined;
  if (room.maxActive !== undefined)
    background.waitUntil(endedPasses.reportRenewal(pass, background));
  return signPass(context, renewedAt(nowMs, pass, room));
}

/** Hands over a pass, unless another request has ended it while this one was at the backend. */
export function attachPassUnlessEnded(context: RequestContext, pass: Pass, headers: Headers): void {
  if (!context.endedPasses.isKnown(pass)) attachPass(context, pass, headers);
}

/** One context for each room whose pass cookie the request carries. */
function visitsWithPassCookie(
  request: Request,
  env: Env,
  background: Background,
): RequestContext[] {
  return settings.rooms.flatMap(({ name, passCookie }) => {
    if (cookiesNamed(request, passCookie).length === 0) return [];
    const roomContext = roomContextOf(name, env);
    const keyring = keyringOf(env);
    if (roomContext === undefined || keyring === undefined || isKnownToBeOff(env, roomContext))
      return [];
    return [{ ...roomContext, request, env, background, keyring }];
  });
}

async function forwardAndRenew(request: Request, contexts: RequestContext[]): Promise<Response> {
  const forwarded = forward(request);
  const renewals: { context: RequestContext; pass: Pass }[] = [];
  for (const context of contexts) {
    const held = await passOf(context);
    const pass = held && (await renewIfDue(context, held));
    if (pass !== undefined) renewals.push({ context, pass });
  }
  const answer = await forwarded;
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
export function forwardUngated(
  request: Request,
  env: Env,
  background: Background,
): Promise<Response> {
  const contexts = acceptsHtml(request) ? visitsWithPassCookie(request, env, background) : [];
  return contexts.length === 0 ? forward(request) : forwardAndRenew(request, contexts);
}
