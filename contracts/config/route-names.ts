// The names under which the filter reports the traffic of each route, and the admitter shows it.
import { toAscii } from "../paths/readings.ts";
import type { Route } from "./routes.ts";

/** These two limits keep a report under the 64 KiB that an admitter accepts. */
const MAX_NAMED_ROUTES = 32;
export const MAX_ROUTE_NAME_LENGTH = 160;

/** The name of the requests that match no route, or one beyond `MAX_NAMED_ROUTES`. */
export const OTHER_ROUTES = "other paths";

function nameOf({ methods, host = "", path }: Route): string {
  const address = host + toAscii(path).replaceAll('"', "%22");
  const name = methods === undefined ? address : `${methods.join(",")} ${address}`;
  return name.slice(0, MAX_ROUTE_NAME_LENGTH);
}

/** Names the timed routes, such as "POST /basket/add/*". Those with a latency target come first. */
export function namedRoutes(routes: readonly Route[]): Map<Route, string> {
  const timed = routes.filter((route) => route.class !== "open");
  const withTarget = timed.filter((route) => route.latencyP99 !== undefined);
  const named = [...new Set([...withTarget, ...timed])].slice(0, MAX_NAMED_ROUTES);
  return new Map(named.map((route) => [route, nameOf(route)]));
}
