import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { actionSchema, actionsSchema } from "../../contracts/messages/actions.ts";
import { answers, type Api, createApi, jsonBody } from "../../service/http/api.ts";
import type { Auth } from "../../service/http/auth.ts";
import { type ActionLog, ACTIONS_SERVED } from "../store/action-log.ts";
import { READERS } from "./roles.ts";

export function actionsApi(actions: ActionLog, auth: Auth): Api {
  const api = createApi();
  const limit = z.coerce.number().int().min(1).max(ACTIONS_SERVED).default(100);
  api.openapi(
    createRoute({
      method: "get",
      path: "/v1/actions",
      operationId: "listActions",
      summary: "Who did what, newest first",
      middleware: auth.allow(...READERS),
      request: { query: z.object({ limit }) },
      responses: answers("The latest actions.", actionsSchema),
    }),
    (c) => c.json({ actions: actions.newest(c.req.valid("query").limit) }, 200),
  );

  api.openapi(
    createRoute({
      method: "post",
      path: "/v1/actions",
      operationId: "logAction",
      summary: "For the sidecar and the ledger: log what an operator did there",
      middleware: auth.allow("control"),
      request: { body: jsonBody(actionSchema.meta({ id: "ActionRequest" })) },
      responses: answers("The action. Repeating it logs nothing more.", actionSchema),
    }),
    async (c) => {
      const action = c.req.valid("json");
      if (!actions.has(action)) await actions.record(action, action.at);
      return c.json(action, 200);
    },
  );
  return api;
}
