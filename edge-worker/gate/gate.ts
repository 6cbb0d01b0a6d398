import { createClassifier } from "../../contracts/paths/classify.ts";
import { settings } from "../built-in.ts";
import type { Env } from "../env.ts";
import { notConfigured, problem } from "../http/answers.ts";
import { answerPreflight } from "../http/cors.ts";
import { targetOf } from "../http/target.ts";
import type { Lifetime } from "../relay/batcher.ts";
import { within } from "../relay/clock.ts";
import { doorOf, keyringOf, modeOf, type Visit } from "../site.ts";
import { type Pass, passOf } from "../tokens/passes.ts";
import { giveTicket, type SignedTicket, ticketOf } from "../tokens/tickets.ts";
import { standingOf } from "../visitor/standing.ts";
import { redeem, walkIn } from "./admission.ts";
import { forward } from "./forward.ts";
import { letIn } from "./let-in.ts";
import { turnAway } from "./turn-away.ts";

/** In shadow mode nobody waits longer than this for the room. */
const SHADOW_LIMIT_MS = 500;

const classify = createClassifier(settings.routes);

/** Decides on a request for the site itself. */
export function gate(request: Request, env: Env, lifetime: Lifetime): Promise<Response> | Response {
  const { authority, path } = targetOf(request);
  const route = classify(authority, path);
  if (route.class === "core" || route.class === "open") return forward(request);
  if (route.class === "ambiguous") return refuseAmbiguous(request, env);
  const door = route.room === undefined ? undefined : doorOf(route.room, env);
  if (door === undefined) return forward(request);

  const keyring = keyringOf(env);
  if (modeOf(env, door) === "off" || keyring === undefined) {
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
  return problem(400, "ambiguous_path", "this path can be read in too many ways; write it plainly");
}

async function guard(visit: Visit, graceMs: number): Promise<Response> {
  const held = await passOf(visit, graceMs);
  if (held !== undefined) return letIn(visit, held, false);

  const ticket = await ticketOf(visit);
  const admitted = modeOf(visit.env, visit) === "enforce" ? await admit(visit, ticket) : undefined;
  if (admitted !== undefined) return letIn(visit, admitted, true);

  // The room's answer may have brought another mode.
  const mode = modeOf(visit.env, visit);
  if (mode !== "enforce") {
    const pass = mode === "shadow" ? await within(SHADOW_LIMIT_MS, walkIn(visit, true)) : undefined;
    return pass === undefined ? forward(visit.request) : letIn(visit, pass, true);
  }
  const status = await standingOf(visit, ticket);
  // A ticket from an earlier line must not hide the countdown, and cost its holder the shuffle.
  if (status.state === "lapsed" && status.opensInSeconds !== null) {
    return turnAway(visit, await standingOf(visit, undefined));
  }
  const response = turnAway(visit, status);
  if (ticket !== undefined) giveTicket(visit, ticket, response.headers);
  return response;
}

/** Someone whose ticket has lapsed is a newcomer again, and may walk in like any other. */
async function admit(visit: Visit, ticket: SignedTicket | undefined): Promise<Pass | undefined> {
  if (ticket === undefined) return walkIn(visit, false);
  const bought = await redeem(visit, ticket);
  if (bought !== undefined) return bought;
  const { state } = await standingOf(visit, ticket);
  return state === "lapsed" ? walkIn(visit, false) : undefined;
}
