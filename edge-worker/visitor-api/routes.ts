import { Hono } from "hono";
import type { VisitorCall } from "../../contracts/messages/visitor.ts";
import { contextOrRefusal, type RequestContext } from "../context.ts";
import type { Env } from "../env.ts";
import { answerPreflight, isFromForeignPage, withCors } from "../http/cors.ts";
import { problem } from "../http/responses.ts";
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

function call(handle: Handler, context: RequestContext | Response): Promise<Response> | Response {
  if (context instanceof Response) return context;
  // A form that another site posts comes with the visitor's cookies, and must not act on their place.
  if (isFromForeignPage(context.request)) {
    return problem(403, "foreign_origin", "this page's origin is not in edge.corsOrigins");
  }
  return handle(context);
}

export const visitorRoutes = new Hono<{ Bindings: Env }>();

for (const [name, method, handle] of CALLS) {
  visitorRoutes.all(`/:room/${name}`, async ({ req, env, executionCtx: background }) => {
    const request = req.raw;
    if (request.method === method) {
      const context = contextOrRefusal(req.param("room"), { request, env, background });
      return withCors(request, await call(handle, context));
    }
    const refusal = problem(405, "method_not_allowed", `use ${method}`);
    refusal.headers.set("allow", method);
    return answerPreflight(request) ?? refusal;
  });
}
