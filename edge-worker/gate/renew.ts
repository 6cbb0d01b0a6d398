import { settings } from "../built-in.ts";
import type { Env } from "../env.ts";
import { acceptsHtml } from "../forms/submitted-form.ts";
import { cookiesNamed } from "../http/cookies.ts";
import type { Lifetime } from "../relay/batcher.ts";
import { isDueForRenewal, renewedAt } from "../room/renewal.ts";
import { doorOf, isSurelyOff, keyringOf, type Visit } from "../site.ts";
import { givePass, type Pass, passOf, signPass } from "../tokens/passes.ts";
import { forward } from "./forward.ts";
import { makePrivate } from "./private.ts";

/**
 * The renewed pass, if one is due. The Worker signs it without waiting for the room, so that a slow
 * room neither delays a shopper nor lets their pass run out. Only a room that counts its live
 * passes is told, in the background.
 */
export function renewIfDue(visit: Visit, pass: Pass): Promise<Pass> | undefined {
  const { room, endedPasses, lifetime } = visit;
  const nowMs = Date.now();
  if (!isDueForRenewal(nowMs, pass, room)) return undefined;
  if (room.maxActive !== undefined) lifetime.waitUntil(endedPasses.reportRenewal(pass, lifetime));
  return signPass(visit, renewedAt(nowMs, pass, room));
}

/** Hands over a pass, unless another request has ended it while this one was at the backend. */
export function givePassUnlessEnded(visit: Visit, pass: Pass, headers: Headers): void {
  if (!visit.endedPasses.isKnown(pass)) givePass(visit, pass, headers);
}

/** One visit for each room whose pass cookie the request carries. */
function visitsWithPassCookie(request: Request, env: Env, lifetime: Lifetime): Visit[] {
  return settings.rooms.flatMap(({ name, passCookie }) => {
    if (cookiesNamed(request, passCookie).length === 0) return [];
    const door = doorOf(name, env);
    const keyring = keyringOf(env);
    if (door === undefined || keyring === undefined || isSurelyOff(env, door)) return [];
    return [{ ...door, request, env, lifetime, keyring }];
  });
}

async function forwardAndRenew(request: Request, visits: Visit[]): Promise<Response> {
  const forwarded = forward(request);
  const renewals: { visit: Visit; pass: Pass }[] = [];
  for (const visit of visits) {
    const held = await passOf(visit);
    const pass = held && (await renewIfDue(visit, held));
    if (pass !== undefined) renewals.push({ visit, pass });
  }
  const answer = await forwarded;
  if (renewals.length === 0) return answer;

  const response = new Response(answer.body, answer);
  makePrivate(response.headers);
  for (const { visit, pass } of renewals) givePassUnlessEnded(visit, pass, response.headers);
  return response;
}

/**
 * Forwards a request that needs no pass. Someone who loads such a page, a payment step for example,
 * is still shopping, so the passes in their cookies are renewed. Files and API calls are left alone.
 */
export function forwardUngated(request: Request, env: Env, lifetime: Lifetime): Promise<Response> {
  const visits = acceptsHtml(request) ? visitsWithPassCookie(request, env, lifetime) : [];
  return visits.length === 0 ? forward(request) : forwardAndRenew(request, visits);
}
