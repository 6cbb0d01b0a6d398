// Finds routes that cannot do what they say, because of the other routes on the same paths.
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
  // A gated route also takes every other spelling of its path from a core or open route.
  const foldsSpelling = isGated(wider) && !isGated(route);
  const fold = (path: string): string =>
    foldsSpelling ? path.toLowerCase().replace(/\/$/, "") : path;
  const [outer, inner] = [patternOf(wider), patternOf(route)];
  if (inner.isPrefix && !outer.isPrefix) return false;
  // Taken as a path, an inner * of `route` is a segment that only a * of `wider` matches.
  return pathMatcher({ ...outer, path: fold(outer.path) })(fold(inner.path));
}

function neverMatches(route: Route, earlier: Route[]): OrderProblem | undefined {
  const taken = earlier.reduce((methods, it) => methods | methodsOf(it), 0);
  const first = earlier.find((it) => methodsOf(it) & listedMethodsOf(route));
  if (first === undefined || listedMethodsOf(route) & ~taken) return undefined;
  const message = `never matches, because ${first.path} comes first; move it above that route`;
  return { key: "path", message };
}

/** A POST counts as every method, so it may reach a second route that holds it back. */
function postProblem(route: Route, onPath: Route[]): OrderProblem | undefined {
  const reached = routesForMethods(onPath, POST).filter((it) => it !== undefined);
  const rival = reached.find((it) => isGated(it) && it.room !== route.room);
  const isQueuedPayment = route.class === "core" && reached[0] === route && reached.some(isGated);
  const reason = "a POST may stand for any method, so";
  if (isQueuedPayment) {
    const fix = "put a core route with methods: [POST] above that route";
    return { key: "class", message: `${reason} ${reached[1]?.path} would hold it back; ${fix}` };
  }
  if (rival === undefined || route.methods === undefined || !reached.includes(route)) {
    return undefined;
  }
  const effect = isGated(route)
    ? `it would also need the room of ${rival.path}; remove "methods" or use one room`
    : `${rival.path} would still gate it; remove "methods" or use class: core`;
  return { key: "methods", message: `${reason} ${effect}` };
}

/** `route` is one of `routes`. */
export function orderProblem(route: Route, routes: Route[]): OrderProblem | undefined {
  const onPath = routes.filter((it) => it === route || covers(it, route));
  return neverMatches(route, onPath.slice(0, onPath.indexOf(route))) ?? postProblem(route, onPath);
}
