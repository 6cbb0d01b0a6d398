// Answers the routes that list and decide cases.
import type { ResolutionRecord } from "../../../contracts/messages/resolutions.ts";
import { DESK_ROUTES } from "../../../service/desk-routes.ts";
import type { Api } from "../../../service/http/api.ts";
import type { Caller } from "../../../service/identity/caller.ts";
import type { ServiceContext } from "../../../service/service.ts";
import type { Desk } from "../desk.ts";

export function addCaseRoutes(api: Api, desk: Desk, { loaded, log }: ServiceContext): void {
  const { resolutions } = desk;
  const logged = (record: ResolutionRecord, { name }: Caller): ResolutionRecord => {
    const { id, status, decision, count, reason, effect } = record;
    log.info(
      { caller: name, resolution: id, status, decision, count, reason, effect },
      "a decision",
    );
    return record;
  };

  api.openapi(DESK_ROUTES.summary, async (c) =>
    c.json(await desk.summary(loaded().config.reconcile?.currency), 200),
  );
  api.openapi(DESK_ROUTES.cases, async (c) => c.json(await desk.cases(c.req.valid("query")), 200));
  api.openapi(DESK_ROUTES.case, async (c) => c.json(await desk.case(c.req.valid("param").id), 200));

  api.openapi(DESK_ROUTES.resolveCase, async (c) => {
    const { id } = c.req.valid("param");
    const { record } = await resolutions.resolve([id], c.req.valid("json"), c.var.caller);
    if (record !== undefined) logged(record, c.var.caller);
    return c.json(await desk.case(id), 200);
  });
  api.openapi(DESK_ROUTES.preview, async (c) =>
    c.json(await resolutions.preview(c.req.valid("json")), 200),
  );
  api.openapi(DESK_ROUTES.resolve, async (c) => {
    const record = await resolutions.confirm(c.req.valid("json"), c.var.caller);
    return c.json(logged(record, c.var.caller), 200);
  });

  api.openapi(DESK_ROUTES.resolutions, async (c) =>
    c.json(await resolutions.list(c.req.valid("query"), c.var.caller), 200),
  );
  api.openapi(DESK_ROUTES.resolution, async (c) =>
    c.json(await resolutions.get(c.req.valid("param").id, c.var.caller), 200),
  );
  api.openapi(DESK_ROUTES.approve, async (c) => {
    const record = await resolutions.approve(c.req.valid("param").id, c.var.caller);
    return c.json(logged(record, c.var.caller), 200);
  });
  api.openapi(DESK_ROUTES.reject, async (c) => {
    const { id } = c.req.valid("param");
    const { reason } = c.req.valid("json");
    return c.json(logged(await resolutions.reject(id, reason, c.var.caller), c.var.caller), 200);
  });
}
