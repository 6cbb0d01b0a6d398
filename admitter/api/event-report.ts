import { createRoute } from "@hono/zod-openapi";
import { SurgegateError } from "../../contracts/errors.ts";
import {
  type EventReport,
  eventReportSchema,
  type ReportQuery,
  reportQuerySchema,
} from "../../contracts/messages/event-report.ts";
import { answers, type Api, createApi } from "../../service/http/api.ts";
import { Refusal } from "../../service/http/problem.ts";
import type { ServiceContext } from "../../service/service.ts";
import { buildReport } from "../event-report/build.ts";
import { reportCsv } from "../event-report/csv.ts";
import { REPORT_POLICY, reportHtml } from "../event-report/html.ts";
import type { History } from "../history/history.ts";
import { READERS } from "./roles.ts";

const FILES = [
  { operationId: "getEventReportHtml", extension: "html", type: "text/html", render: reportHtml },
  { operationId: "getEventReportCsv", extension: "csv", type: "text/csv", render: reportCsv },
];

export function eventReportApi({ auth, dataDir, log }: ServiceContext, history: History): Api {
  async function reportOf(query: ReportQuery): Promise<EventReport> {
    try {
      history.save();
    } catch (err) {
      log.error({ err }, "could not save the history, so the report lacks the latest of it");
    }
    try {
      return await buildReport(history.intervals, dataDir, query);
    } catch (error) {
      if (!(error instanceof SurgegateError)) throw error;
      throw new Refusal(error.code === "bad_period" ? 400 : 404, error.code, error.message);
    }
  }

  const api = createApi();
  const request = { query: reportQuerySchema };
  const reading = { method: "get", middleware: auth.allow(...READERS), request } as const;
  api.openapi(
    createRoute({
      ...reading,
      path: "/v1/report",
      operationId: "getEventReport",
      summary: "The report of an event: its totals, its steps and operators' actions",
      responses: answers("The report.", eventReportSchema),
    }),
    async (c) => c.json(await reportOf(c.req.valid("query")), 200),
  );
  for (const { operationId, extension, type, render } of FILES) {
    const route = createRoute({
      ...reading,
      path: `/v1/report.${extension}`,
      operationId,
      summary: `The same report as one ${extension.toUpperCase()} file`,
      responses: { 200: { description: "The file." } },
    });
    api.openapi(route, async (c) => {
      const query = c.req.valid("query");
      return c.body(await render(await reportOf(query), query.timeZone), 200, {
        "content-type": `${type}; charset=utf-8`,
        "content-security-policy": `sandbox; ${REPORT_POLICY}`,
        "cache-control": "no-store",
      });
    });
  }
  return api;
}
