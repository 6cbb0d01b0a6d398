import type { Mode } from "../../contracts/config/values.ts";
import { type Classification, createClassifier } from "../../contracts/paths/classify.ts";
import { isGated } from "../../contracts/paths/pattern.ts";
import { settings } from "../built-in.ts";
import type { Env } from "../env.ts";
import { notConfigured, problem } from "../http/answers.ts";
import { answerPreflight, preflightedMethod } from "../http/cors.ts";
import { targetOf } from "../http/target.ts";
import type { Lifetime } from "../relay/batcher.ts";
import { within } from "../relay/clock.ts";
import { doorOf, isSurelyOff, keyringOf, modeOf, type Visit } from "../site.ts";
import { passOf } from "../tokens/passes.ts";
import { ticketOf } from "../tokens/tickets.ts";
import { admit, walkIn } from "./admission.ts";
import { bypass } from "./bypass.ts";
import { forward } from "./forward.ts";
import { letIn } from "./let-in.ts";
import { forwardUngated } from "./renew.ts";
import { turnAway } from "./turn-away.ts";

/** Unless the room enforces, nobody waits longer than this for an answer from the room. */
const SHADOW_LIMIT_MS = 500;

const classify = createClassifier(settings.routes);

/**
 * A preflight for a method that has a room counts as that request, even where the route leaves
 * OPTIONS out. The Worker then answers it, since the backend would not allow the pass's header.
 */
function routeOf(request: Request): Classification {
  const { authority, path } = targetOf(request);
  const route = classify(authority, path, request);
  const method = preflightedMethod(request);
  if (method === undefined || isGated(route)) return route;
  const announced = classify(authority, path, { method, headers: request.headers });
  return "room" in announced ? announced : route;
}

/** Decides on a request for the site itself. */
export function gate(request: Request, env: Env, lifetime: Lifetime): Promise<Response> | Response {
  const route = routeOf(request);
  if (route.class === "ambiguous") return refuseAmbiguous(request, env);
  if (route.class !== "checkout" && route.class !== "browse") {
    return forwardUngated(request, env, lifetime);
  }
  const door = route.room === undefined ? undefined : doorOf(route.room, env);
  if (door === undefined) return forward(request);

  const keyring = keyringOf(env);
  if (isSurelyOff(env, door) || keyring === undefined) {
    if (modeOf(env, door) === "enforce") return notConfigured("SURGEGATE_PASS_KEYS");
    // The admitter may switch the gate on again.
    if (door.link.freshForMs <= 0) lifetime.waitUntil(door.link.snapshot(lifetime));
    return forward(request);
  }
  const graceMs = route.class === "checkout" ? door.room.checkoutGraceMs : 0;
  return answerPreflight(request) ?? guard({ ...door, request, env, lifetime, keyring }, graceMs);
}

function refuseAmbiguous(request: Request, env: Env): Promise<Response> | Response {
  const [anyRoom] = settings.rooms;
  if (modeOf(env, anyRoom && doorOf(anyRoom.name, env)) !== "enforce") return forward(request);
  return problem(400, "ambiguous_path", "this path can be read in several ways; write it plainly");
}

async function guard(visit: Visit, graceMs: number): Promise<Response> {
  const held = await passOf(visit, graceMs);
  if (held !== undefined) return letIn(visit, held, false);
  const bypassed = bypass(visit);
  if (bypassed !== undefined) return bypassed;

  // Every answer from the room may bring another mode. A new isolate knows only the rendered one,
  // and must let nobody past the line once the admitter has switched to enforce.
  const isMode = (mode: Mode): boolean => modeOf(visit.env, visit) === mode;
  if (!isMode("enforce")) await within(SHADOW_LIMIT_MS, visit.link.snapshot(visit.lifetime));

  const ticket = await ticketOf(visit);
  const admitted = isMode("enforce") ? await admit(visit, ticket) : undefined;
  if (admitted !== undefined) return letIn(visit, admitted, true);

  const pass = isMode("shadow") ? await within(SHADOW_LIMIT_MS, walkIn(visit, true)) : undefined;
  if (isMode("enforce")) return turnAway(visit, ticket);
  return pass === undefined ? forward(visit.request) : letIn(visit, pass, true);
}
