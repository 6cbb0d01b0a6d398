// Serves the audit desk's API under /v1/audit, so that the console needs only the admitter's
// origin.
import { createRoute, type RouteConfig } from "@hono/zod-openapi";
import type { Context } from "hono";
import { z } from "zod";
import {
  caseDetailSchema,
  casePageSchema,
  caseQuerySchema,
  resolutionSchema,
  runPageSchema,
  runSchema,
} from "../../contracts/messages/reconcile.ts";
import { answers, type Api, createApi, jsonBody } from "../../service/http/api.ts";
import type { ServiceContext } from "../../service/service.ts";
import { AUDIT_PREFIX, proxyToDesk } from "./audit-proxy.ts";

const id = z.coerce.number().int().nonnegative();
const params = z.object({ id });
const fileName = z.string().regex(/^\w[\w.-]*$/, "expected a name from the run's reports");

const READS: Pick<RouteConfig, "path" | "summary" | "request" | "responses">[] = [
  {
    path: "/cases",
    summary: "The audit desk's cases",
    request: { query: caseQuerySchema },
    responses: answers("A page of cases.", casePageSchema),
  },
  {
    path: "/cases/{id}",
    summary: "A case, with its evidence and its trail",
    request: { params },
    responses: answers("The case.", caseDetailSchema),
  },
  {
    path: "/runs",
    summary: "The nightly runs, newest first",
    request: { query: z.object({ before: id.optional() }) },
    responses: answers("A page of runs.", runPageSchema),
  },
  {
    path: "/runs/{id}",
    summary: "One nightly run",
    request: { params },
    responses: answers("The run.", runSchema),
  },
  {
    path: "/runs/{id}/reports/{name}",
    summary: "One of a run's report files",
    request: { params: params.extend({ name: fileName }) },
    responses: { 200: { description: "The file." } },
  },
];

export function auditApi({ auth, loaded, log }: ServiceContext): Api {
  const api = createApi();
  const middleware = auth.allow("finance");
  const toDesk = (c: Context, body?: object): Promise<Response> =>
    proxyToDesk(loaded().config.reconcile?.url, c, body);

  for (const read of READS) {
    const route: RouteConfig = { ...read, method: "get", path: AUDIT_PREFIX + read.path };
    api.openapi({ ...route, middleware }, (c) => toDesk(c));
  }

  // The desk's answer is passed on unread, so its type is not checked here.
  const responses: RouteConfig["responses"] = answers("The resolved case.", caseDetailSchema);
  api.openapi(
    createRoute({
      method: "post",
      path: `${AUDIT_PREFIX}/cases/{id}/resolution`,
      summary: "Resolve a case",
      middleware,
      request: { params, body: jsonBody(resolutionSchema) },
      responses,
    }),
    async (c) => {
      const resolution = c.req.valid("json");
      const answer = await toDesk(c, resolution);
      const asked = { by: c.var.caller.name, case: c.req.valid("param").id };
      log.info({ ...asked, decision: resolution.decision, status: answer.status }, "resolution");
      return answer;
    },
  );
  return api;
}
