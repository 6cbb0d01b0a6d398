import { createRoute } from "@hono/zod-openapi";
import { filterReportSchema, REPORT_PATH, shareSchema } from "../../contracts/messages/filter.ts";
import { answers, type Api, createApi, jsonBody } from "../../service/http/api.ts";
import { Refusal } from "../../service/http/problem.ts";
import type { Admitter } from "../admitter.ts";
import { MAX_ENVOYS } from "../fleet/fleet.ts";

export function filterReportsApi(admitter: Admitter): Api {
  const route = createRoute({
    method: "post",
    path: REPORT_PATH,
    operationId: "reportEnvoyTotals",
    summary: "An Envoy reports its running totals, and gets its share",
    middleware: admitter.context.auth.allow("control"),
    request: { body: jsonBody(filterReportSchema) },
    responses: answers("The Envoy's share.", shareSchema),
  });
  return createApi().openapi(route, (c) => {
    const share = admitter.answerReport(c.req.valid("json"));
    if (share !== null) return c.json(share, 200);
    throw new Refusal(429, "fleet_full", `an admitter serves up to ${MAX_ENVOYS} Envoys`);
  });
}
