// Every request for the site starts here, and takes these steps in order: classify the path, check
// the pass (tokens/), ask the room (admission/), then forward (origin/) or tell the visitor to wait.
import { type Classification, createClassifier } from "../../contracts/paths/classify.ts";
import { isGated } from "../../contracts/paths/pattern.ts";
import { requestAdmission } from "../admission/admit.ts";
import {
  type BypassReason,
  bypassReason,
  confirmBypass,
  issueBypassPass,
} from "../admission/bypass.ts";
import { settings } from "../built-in.ts";
import {
  type Incoming,
  isKnownToBeOff,
  keyringOf,
  modeOf,
  type RequestContext,
  roomContextOf,
} from "../context.ts";
import type { Env } from "../env.ts";
import { answerPreflight, preflightedMethod } from "../http/cors.ts";
import { targetOf } from "../http/request.ts";
import { notConfigured, problem } from "../http/responses.ts";
import { forward } from "../origin/forward.ts";
import { passOf } from "../tokens/passes.ts";
import { forwardWithPass } from "./forward-with-pass.ts";
import { forwardUngated } from "./renew.ts";
import { waitingResponse } from "./waiting-response.ts";

export const classify = createClassifier(settings.routes);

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

export function gate(incoming: Incoming): Promise<Response> | Response {
  const { request, env, background } = incoming;
  const route = routeOf(request);
  if (route.class === "ambiguous") return refuseAmbiguous(request, env);
  if (route.class !== "checkout" && route.class !== "browse") return forwardUngated(incoming);
  const roomContext = route.room === undefined ? undefined : roomContextOf(route.room, env);
  if (roomContext === undefined) return forward(request);

  const keyring = keyringOf(env);
  if (isKnownToBeOff(env, roomContext) || keyring === undefined) {
    if (modeOf(env, roomContext) === "enforce") return notConfigured("SURGEGATE_PASS_KEYS");
    // The snapshot is kept fresh, so that this isolate notices when the gate is switched on again.
    const { client } = roomContext;
    if (client.freshForMs <= 0) background.waitUntil(client.snapshot(background));
    return forward(request);
  }
  const graceMs = route.class === "checkout" ? roomContext.room.checkoutGraceMs : 0;
  const context = { ...roomContext, request, env, background, keyring };
  return answerPreflight(request) ?? forwardOrQueue(context, graceMs);
}

function refuseAmbiguous(request: Request, env: Env): Promise<Response> | Response {
  const [anyRoom] = settings.rooms;
  const mode = modeOf(env, anyRoom && roomContextOf(anyRoom.name, env));
  if (mode !== "enforce") return forward(request);
  return problem(400, "ambiguous_path", "this path can be read in several ways; write it plainly");
}

async function forwardOrQueue(context: RequestContext, graceMs: number): Promise<Response> {
  const pass = await passOf(context, graceMs);
  if (pass !== undefined) return forwardWithPass(context, pass, "existing");

  const reason = (await bypassReason(context)) && (await confirmBypass(context));
  if (reason !== undefined) return forwardBypassing(context, reason);

  const { settingsVersion } = context.room;
  const decision = await requestAdmission(context);
  if (decision.outcome === "admitted") return forwardWithPass(context, decision.pass, "new");
  if (decision.outcome === "notEnforced") return forward(context.request);
  // The room's answer may have brought new settings, under which this visitor need not wait.
  const newReason =
    context.room.settingsVersion !== settingsVersion && (await bypassReason(context));
  if (newReason) return forwardBypassing(context, newReason);
  return waitingResponse(context, decision.ticket);
}

async function forwardBypassing(context: RequestContext, reason: BypassReason): Promise<Response> {
  const kind = reason === "crawler" ? "originOnly" : "new";
  return forwardWithPass(context, await issueBypassPass(context), kind);
}
