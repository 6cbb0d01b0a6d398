import { type Api, createApi } from "../../service/http/api.ts";
import type { ServiceContext } from "../../service/service.ts";
import { auditApi } from "./audit.ts";
import { pageApi } from "./console-files.ts";

/** The page, and the calls that it needs beyond the operator API. */
export function consoleApi(context: ServiceContext): Api {
  const api = createApi();
  api.route("/", pageApi());
  api.route("/", auditApi(context));
  return api;
}
