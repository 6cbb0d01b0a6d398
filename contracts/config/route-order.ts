// Finds routes that would never match, or would match differently than written, because of their
// order.
import { listedMethodsOf, methodsOf, POST, routesForMethods } from "../paths/methods.ts";
import { hostMatches, isGated, pathMatcher, patternOf } from "../paths/pattern.ts";
import type { Route } from "./routes.ts";

interface OrderProblem {
  key: keyof Route;
  message: string;
}

/** Whether `wider` matches every host and path that `route` does. */
function covers(wider: Route, route: Route): boolean {
  if (!hostMatches(wider.host, route.host ?? "")) return false;
  // A gated route matches its path in any letter case and with a trailing slash, so it also hides
  // core and open routes that differ only in those.
  const ignoresSpelling = isGated(wider) && !isGated(route);
  const normalize = (path: string): string =>
    ignoresSpelling ? path.toLowerCase().replace(/\/$/, "") : path;
  const [outer, inner] = [patternOf(wider), patternOf(route)];
  if (inner.isPrefix && !outer.isPrefix) return false;
  // Taken as a path, an inner * of `route` is a segment that only a * of `wider` matches.
  return pathMatcher({ ...outer, path: normalize(outer.path) })(normalize(inner.path));
}

function neverMatches(route: Route, earlier: Route[]): OrderProblem | undefined {
  const taken = earlier.reduce((methods, it) => methods | methodsOf(it), 0);
  const first = earlier.find((it) => methodsOf(it) & listedMethodsOf(route));
  if (first === undefined || listedMethodsOf(route) & ~taken) return undefined;
  const message = `never matches, because ${first.path} comes first; move it above that route`;
  return { key: "path", message };
}

/** A POST can name any other method in its body, so a second route on the path may gate it. */
function postProblem(route: Route, onPath: Route[]): OrderProblem | undefined {
  const reached = routesForMethods(onPath, POST).filter((it) => it !== undefined);
  const otherGated = reached.find((it) => isGated(it) && it.room !== route.room);
  const isQueuedPayment = route.class === "core" && reached[0] === route && reached.some(isGated);
  const reason = "a POST may stand for any method, so";
  if (isQueuedPayment) {
    const fix = "put a core route with methods: [POST] above that route";
    return { key: "class", message: `${reason} ${reached[1]?.path} would hold it back; ${fix}` };
  }
  if (otherGated === undefined || route.methods === undefined || !reached.includes(route)) {
    return undefined;
  }
  const effect = isGated(route)
    ? `it would also need the room of ${otherGated.path}; remove "methods" or use one room`
    : `${otherGated.path} would still gate it; remove "methods" or use class: core`;
  return { key: "methods", message: `${reason} ${effect}` };
}

/** What is wrong with the place of `route` in `routes`, which must contain it. */
export function orderProblem(route: Route, routes: Route[]): OrderProblem | undefined {
  const onPath = routes.filter((it) => it === route || covers(it, route));
  return neverMatches(route, onPath.slice(0, onPath.indexOf(route))) ?? postProblem(route, onPath);
}
