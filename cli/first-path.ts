import type { Config } from "../contracts/config/config.ts";
import type { Route } from "../contracts/config/routes.ts";

/** A route with an inner `*` is skipped, because only the site knows a valid value for that segment. */
function namesPage({ class: kind, path, methods }: Route): boolean {
  return kind === "browse" && !path.includes("*/") && (methods?.includes("GET") ?? true);
}

/** The path of a page behind a room, for a visitor to open: the first `browse` route, or else "/". */
export function firstPagePath({ routes }: Config): string {
  return routes.find(namesPage)?.path.replace(/\*$/, "") ?? "/";
}
