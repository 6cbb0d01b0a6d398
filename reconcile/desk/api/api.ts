// The audit desk's HTTP API. `service/desk-routes.ts` declares the routes.
import { SurgegateError } from "../../../contracts/errors.ts";
import { type Api, createApi } from "../../../service/http/api.ts";
import { Refusal } from "../../../service/http/problem.ts";
import type { ServiceContext } from "../../../service/service.ts";
import type { Desk } from "../desk.ts";
import { addCaseRoutes } from "./cases.ts";
import { addRunRoutes, type Schedule } from "./runs.ts";

const STATUSES: Record<string, number> = {
  bad_decision: 400,
  sign_in_needed: 403,
  same_person: 403,
  unknown_case: 404,
  unknown_resolution: 404,
  unknown_run: 404,
  unknown_report: 404,
  unknown_payout: 404,
  unknown_payout_file: 404,
  case_closed: 409,
  cases_changed: 409,
  awaiting_approval: 409,
  not_awaiting_approval: 409,
  override_needed: 409,
  request_id_reused: 409,
  run_in_progress: 409,
  payout_file_gone: 410,
};

/** `applyConfig` is awaited before each decision, so that none is made under an outdated config. */
export function deskApi(
  desk: Desk,
  schedule: () => Promise<Schedule>,
  applyConfig: () => Promise<void>,
  context: ServiceContext,
): Api {
  const api = createApi();
  api.on(["GET", "POST"], "/v1/*", context.auth.allow("finance"));
  api.on("POST", "/v1/*", (_, next) => applyConfig().then(next));
  addCaseRoutes(api, desk, context);
  addRunRoutes(api, desk, schedule, context);
  api.onError((error) => {
    if (!(error instanceof SurgegateError)) throw error;
    const status = STATUSES[error.code];
    if (status === undefined) throw error;
    return new Refusal(status, error.code, error.message).response;
  });
  return api;
}
