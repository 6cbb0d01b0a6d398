// Serves the audit desk's API under /v1/audit, so that the console needs only the admitter's
// origin.
import type { RouteConfig } from "@hono/zod-openapi";
import type { Context } from "hono";
import { DESK_ROUTES } from "../../service/desk-routes.ts";
import { type Api, createApi } from "../../service/http/api.ts";
import type { ServiceEnv } from "../../service/http/auth.ts";
import type { ServiceContext } from "../../service/service.ts";
import { AUDIT_PREFIX, proxyToDesk } from "./audit-proxy.ts";

export function auditApi({ auth, loaded, log }: ServiceContext): Api {
  const api = createApi();
  const middleware = auth.allow("finance");

  for (const route of Object.values<RouteConfig>(DESK_ROUTES)) {
    const path = route.path.replace("/v1", AUDIT_PREFIX);
    const isDecision = route.method === "post" && route !== DESK_ROUTES.preview;
    api.openapi({ ...route, path, middleware }, async (c: Context<ServiceEnv>) => {
      const answer = await proxyToDesk(loaded().config.reconcile?.url, c, isDecision);
      if (isDecision) {
        log.info({ by: c.var.caller.name, path: c.req.path, status: answer.status }, "resolution");
      }
      return answer;
    });
  }
  return api;
}
