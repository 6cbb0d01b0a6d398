import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { historySchema, statusSchema, whoamiSchema } from "../../contracts/messages/admitter.ts";
import { answers, type Api, createApi } from "../../service/http/api.ts";
import { API_ROLES } from "../../contracts/tokens/api-tokens.ts";
import type { Admitter } from "../admitter.ts";
import type { Alerts } from "../alerts/alerts.ts";
import type { History } from "../history/history.ts";
import { statusOf } from "../status/status.ts";
import { READERS } from "./roles.ts";

export function statusApi(admitter: Admitter, history: History, alerts: Alerts): Api {
  const { auth } = admitter.context;
  const api = createApi();
  const reading = { method: "get", middleware: auth.allow(...READERS) } as const;

  api.openapi(
    createRoute({
      ...reading,
      path: "/v1/status",
      operationId: "getStatus",
      summary: "The decision, the targets, and every room, Envoy and campaign",
      responses: answers("The present state.", statusSchema),
    }),
    (c) => c.json({ ...statusOf(admitter), webhooks: alerts.statuses() }, 200),
  );

  api.openapi(
    createRoute({
      ...reading,
      path: "/v1/history",
      operationId: "getHistory",
      summary: "One point a second for the last 30 minutes, oldest first",
      request: { query: z.object({ afterMs: z.coerce.number().nonnegative().default(0) }) },
      responses: answers("The points later than afterMs.", historySchema),
    }),
    (c) => c.json({ points: history.pointsAfter(c.req.valid("query").afterMs) }, 200),
  );

  api.openapi(
    createRoute({
      method: "get",
      path: "/v1/whoami",
      operationId: "getCaller",
      summary: "The caller's name and roles",
      middleware: auth.allow(...API_ROLES),
      responses: answers("The caller.", whoamiSchema),
    }),
    (c) => c.json({ name: c.var.caller.name, roles: [...c.var.caller.roles] }, 200),
  );
  return api;
}
