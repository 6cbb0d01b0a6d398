import { Hono } from "hono";
import { getPath } from "hono/utils/url";
import type { VisitorCall } from "../../contracts/messages/visitor.ts";
import { contextOrRefusal, type Incoming, type RequestContext } from "../context.ts";
import { answerPreflight, isFromForeignPage, withCors } from "../http/cors.ts";
import { internalError, problem } from "../http/responses.ts";
import { getContinue, getQrCode, getTransfer } from "../invites/transfer.ts";
import { getEvents } from "../live/events.ts";
import { getSocket } from "../live/socket.ts";
import { getLogo } from "../page/logo.ts";
import { getTexts } from "../page/texts.ts";
import { getPlace, getStatus, postPass, postTickets } from "./handlers.ts";

type Handler = (context: RequestContext) => Promise<Response> | Response;

const CALLS: [VisitorCall, string, Handler][] = [
  ["tickets", "POST", postTickets],
  ["status", "GET", getStatus],
  ["pass", "POST", postPass],
  ["events", "GET", getEvents],
  ["socket", "GET", getSocket],
  ["logo", "GET", getLogo],
  ["texts", "GET", getTexts],
  ["place", "GET", getPlace],
  ["transfer", "GET", getTransfer],
  ["qr", "GET", getQrCode],
  ["continue", "GET", getContinue],
];

const CALL_PATH = /^\/\.surgegate\/rooms\/([^/]+)\/([^/]+)$/;

function call(handle: Handler, context: RequestContext | Response): Promise<Response> | Response {
  if (context instanceof Response) return context;
  // A form that another site posts comes with the visitor's cookies, and must not act on their place.
  if (isFromForeignPage(context.request)) {
    return problem(403, "foreign_origin", "this page's origin is not in edge.corsOrigins");
  }
  return handle(context);
}

async function answer(handle: Handler, room: string, incoming: Incoming): Promise<Response> {
  try {
    return withCors(incoming.request, await call(handle, contextOrRefusal(room, incoming)));
  } catch (error) {
    return internalError(error);
  }
}

/**
 * Answers one of `CALLS`, or returns `undefined` if the path and method name none. They are routed
 * by hand, because Hono's context and promises would slow every poll.
 */
export function answerVisitorCall(incoming: Incoming): Promise<Response> | undefined {
  const { request } = incoming;
  const [, room = "", calledName] = CALL_PATH.exec(getPath(request)) ?? [];
  for (const [name, method, handle] of CALLS) {
    if (name === calledName && method === request.method) return answer(handle, room, incoming);
  }
  return undefined;
}

/** Answers a preflight for one of `CALLS`, and refuses any other method than the call's own. */
export const otherMethodRoutes = new Hono();

for (const [name, method] of CALLS) {
  otherMethodRoutes.all(`/:room/${name}`, ({ req }) => {
    const refusal = problem(405, "method_not_allowed", `use ${method}`);
    refusal.headers.set("allow", method);
    return answerPreflight(req.raw) ?? refusal;
  });
}
