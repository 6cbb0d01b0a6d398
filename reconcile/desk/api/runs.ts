// Answers the routes that show runs, their payouts and their files.
import { createReadStream } from "node:fs";
import { extname } from "node:path";
import { Readable } from "node:stream";
import type { RunPage } from "../../../contracts/messages/reconcile.ts";
import { DESK_ROUTES } from "../../../service/desk-routes.ts";
import type { Api } from "../../../service/http/api.ts";
import type { ServiceContext } from "../../../service/service.ts";
import type { Desk } from "../desk.ts";

export type Schedule = Pick<RunPage, "running" | "lastError" | "nextRunAt">;

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".csv": "text/csv; charset=utf-8",
};

function fileResponse(file: string): Response {
  const headers = {
    "content-type": TYPES[extname(file)] ?? "application/octet-stream",
    "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
  };
  return new Response(Readable.toWeb(createReadStream(file)) as ReadableStream, { headers });
}

export function addRunRoutes(
  api: Api,
  desk: Desk,
  schedule: () => Promise<Schedule>,
  context: ServiceContext,
): void {
  const history = desk.payoutHistory(context);

  api.openapi(DESK_ROUTES.runs, async (c) => {
    const page = await desk.runs(c.req.valid("query").before);
    return c.json({ ...page, ...(await schedule()) }, 200);
  });
  api.openapi(DESK_ROUTES.run, async (c) => c.json(await desk.run(c.req.valid("param").id), 200));
  api.openapi(DESK_ROUTES.report, async (c) => {
    const { id, name } = c.req.valid("param");
    return fileResponse(await history.reportFile(await desk.run(id), name));
  });
  api.openapi(DESK_ROUTES.payoutFile, async (c) => {
    const { id, name } = c.req.valid("param");
    const file = await history.payoutFile(id, name);
    context.log.info({ caller: c.var.caller.name, file: name }, "a payout file was downloaded");
    return fileResponse(file);
  });

  api.openapi(DESK_ROUTES.payouts, async (c) =>
    c.json(await history.list(c.req.valid("query")), 200),
  );
  api.openapi(DESK_ROUTES.payout, async (c) =>
    c.json(await history.explain(c.req.valid("param").id, c.req.valid("query")), 200),
  );
  api.openapi(DESK_ROUTES.payoutLines, async (c) =>
    c.json(await history.findLines(c.req.valid("query")), 200),
  );
}
