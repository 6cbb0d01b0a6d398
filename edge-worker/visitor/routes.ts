import { Hono } from "hono";
import type { VisitorCall } from "../../contracts/messages/visitor.ts";
import type { Env } from "../env.ts";
import { notConfigured, problem, unknownRoom } from "../http/answers.ts";
import { answerPreflight, isFromForeignPage, withCors } from "../http/cors.ts";
import { getEvents } from "../live/events.ts";
import { getSocket } from "../live/socket.ts";
import { getLogo } from "../page/logo.ts";
import type { Lifetime } from "../relay/batcher.ts";
import { doorOf, keyringOf, type Visit } from "../site.ts";
import { getPlace, getStatus, postPass, postTickets } from "./calls.ts";

type Handler = (visit: Visit) => Promise<Response> | Response;

const CALLS: [VisitorCall, string, Handler][] = [
  ["tickets", "POST", postTickets],
  ["status", "GET", getStatus],
  ["pass", "POST", postPass],
  ["events", "GET", getEvents],
  ["socket", "GET", getSocket],
  ["logo", "GET", getLogo],
  ["place", "GET", getPlace],
];

function call(
  handle: Handler,
  room: string,
  request: Request,
  env: Env,
  lifetime: Lifetime,
): Promise<Response> | Response {
  const door = doorOf(room, env);
  if (door === undefined) return unknownRoom();
  const keyring = keyringOf(env);
  if (keyring === undefined) return notConfigured("SURGEGATE_PASS_KEYS");
  // A form that another site posts comes with the visitor's cookies, and must not act on their place.
  if (isFromForeignPage(request)) {
    return problem(403, "foreign_origin", "this page's origin is not in edge.corsOrigins");
  }
  return handle({ ...door, request, env, lifetime, keyring });
}

export const visitorRoutes = new Hono<{ Bindings: Env }>();

for (const [name, method, handle] of CALLS) {
  visitorRoutes.all(`/:room/${name}`, async ({ req, env, executionCtx }) => {
    const request = req.raw;
    if (request.method === method) {
      return withCors(request, await call(handle, req.param("room"), request, env, executionCtx));
    }
    const refusal = problem(405, "method_not_allowed", `use ${method}`);
    refusal.headers.set("allow", method);
    return answerPreflight(request) ?? refusal;
  });
}
