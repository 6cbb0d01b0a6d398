import type { Config } from "../contracts/config/config.ts";
import type { Route } from "../contracts/config/routes.ts";

/** A route with an inner `*` names no page, since only the site knows what may stand there. */
function namesPage({ class: kind, path, methods }: Route): boolean {
  return kind === "browse" && !path.includes("*/") && (methods?.includes("GET") ?? true);
}

/** A path to GET that is behind a room: that of the first `browse` route, or else "/". */
export function firstPagePath({ routes }: Config): string {
  return routes.find(namesPage)?.path.replace(/\*$/, "") ?? "/";
}
