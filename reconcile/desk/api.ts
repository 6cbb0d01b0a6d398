// The audit desk's HTTP API, through which the console lists and resolves cases and shows runs.
import { createReadStream, existsSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { SurgegateError } from "../../contracts/errors.ts";
import {
  caseDetailSchema,
  casePageSchema,
  caseQuerySchema,
  resolutionSchema,
  type Run,
  type RunPage,
  runPageSchema,
  runSchema,
} from "../../contracts/messages/reconcile.ts";
import { answers, type Api, createApi, jsonBody } from "../../service/http/api.ts";
import { Refusal } from "../../service/http/problem.ts";
import type { ServiceContext } from "../../service/service.ts";
import type { Desk } from "./desk.ts";

export type Schedule = Pick<RunPage, "running" | "lastError" | "nextRunAt">;

const STATUSES: Record<string, number> = {
  unknown_case: 404,
  unknown_run: 404,
  bad_decision: 400,
  case_closed: 409,
  override_needed: 409,
  run_in_progress: 409,
};

async function orRefusal<Result>(work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    const status = error instanceof SurgegateError ? STATUSES[error.code] : undefined;
    if (status === undefined || !(error instanceof SurgegateError)) throw error;
    throw new Refusal(status, error.code, error.message);
  }
}

const id = z.coerce.number().int().min(1);
const params = z.object({ id });

function reportResponse(desk: Desk, run: Run, name: string): Response {
  const file = join(desk.reportsFolderOf(run.id), name);
  if (!run.reports.includes(name) || !existsSync(file)) {
    throw new Refusal(404, "unknown_report", `run ${run.id} has no such report`);
  }
  const headers = {
    "content-type": `text/${name.endsWith(".html") ? "html" : "csv"}; charset=utf-8`,
    "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
  };
  return new Response(Readable.toWeb(createReadStream(file)) as ReadableStream, { headers });
}

export function deskApi(
  desk: Desk,
  schedule: () => Promise<Schedule>,
  { auth, log }: ServiceContext,
): Api {
  const api = createApi();
  const middleware = auth.allow("finance");

  api.openapi(
    createRoute({
      method: "get",
      path: "/v1/cases",
      middleware,
      request: { query: caseQuerySchema },
      responses: answers("A page of cases, the oldest first.", casePageSchema),
    }),
    async (c) => c.json(await desk.cases(c.req.valid("query")), 200),
  );

  api.openapi(
    createRoute({
      method: "get",
      path: "/v1/cases/{id}",
      middleware,
      request: { params },
      responses: answers("A case, with each side's records and its trail.", caseDetailSchema),
    }),
    async (c) => c.json(await orRefusal(desk.case(c.req.valid("param").id)), 200),
  );

  api.openapi(
    createRoute({
      method: "post",
      path: "/v1/cases/{id}/resolution",
      middleware,
      request: { params, body: jsonBody(resolutionSchema) },
      responses: answers("The resolved case. The next run moves any money.", caseDetailSchema),
    }),
    async (c) => {
      const [{ id: caseId }, resolution] = [c.req.valid("param"), c.req.valid("json")];
      const { name } = c.get("caller");
      await orRefusal(desk.resolve([caseId], resolution, name));
      log.info({ caller: name, case: caseId, ...resolution }, "a case was resolved");
      return c.json(await desk.case(caseId), 200);
    },
  );

  api.openapi(
    createRoute({
      method: "get",
      path: "/v1/runs",
      middleware,
      request: { query: z.object({ before: id.optional() }) },
      responses: answers("A page of runs, the newest first.", runPageSchema),
    }),
    async (c) => {
      const page = await desk.runs(c.req.valid("query").before);
      return c.json({ ...page, ...(await schedule()) }, 200);
    },
  );

  api.openapi(
    createRoute({
      method: "get",
      path: "/v1/runs/{id}",
      middleware,
      request: { params },
      responses: answers("What a run read, found and did.", runSchema),
    }),
    async (c) => c.json(await orRefusal(desk.run(c.req.valid("param").id)), 200),
  );

  api.openapi(
    createRoute({
      method: "get",
      path: "/v1/runs/{id}/reports/{name}",
      middleware,
      request: { params: params.extend({ name: z.string() }) },
      responses: { 200: { description: "One of the run's reports, as HTML or CSV." } },
    }),
    async (c) => {
      const { id: runId, name } = c.req.valid("param");
      return reportResponse(desk, await orRefusal(desk.run(runId)), name);
    },
  );

  return api;
}
