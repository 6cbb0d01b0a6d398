import type { Route } from "./routes.ts";

/** A route with an inner `*` is skipped, because only the site knows a valid value for that segment. */
function namesPage({ class: kind, path, methods }: Route): boolean {
  return kind === "browse" && !path.includes("*/") && (methods?.includes("GET") ?? true);
}

/** A page behind a room, for a visitor to open: that of the first `browse` route, or else "/". */
export function firstPageRoute(routes: Route[]): { path: string; host?: string } {
  const route = routes.find(namesPage);
  return { path: route?.path.replace(/\*$/, "") ?? "/", host: route?.host };
}
