import type { Route } from "../config/routes.ts";
import {
  ANY_METHOD,
  isCoreForPost,
  type MethodAndHeaders,
  type MethodSet,
  methodsOf,
  namedMethods,
  POST,
  routesForMethods,
} from "./methods.ts";
import { hostMatches, isGated, mayOverlap, pathMatcher, patternOf } from "./pattern.ts";
import { readingsOf } from "./readings.ts";
import { stemOf } from "./stem.ts";

export type Classification =
  /** Every reading is an open route. It is not timed. */
  | { class: "open" }
  /** Some reading is a core route, and the rest are core or open. */
  | { class: "core" }
  /** No reading is gated, and some reading matches no route. */
  | { class: "other" }
  /** `checkout` only when no reading is `browse`. There is no room under `requirePass: false`. */
  | { class: "checkout" | "browse"; room: string | undefined }
  /** Readings may lead to different rooms. It is refused. */
  | { class: "ambiguous" };

type Normalizer = (path: string) => string;

const dropTrailingSlash: Normalizer = (path) => (path.endsWith("/") ? path.slice(0, -1) : path);

/** Routers may ignore letter case, a trailing slash, both or neither. */
const NORMALIZERS: readonly Normalizer[] = [
  (path) => path,
  (path) => path.toLowerCase(),
  dropTrailingSlash,
  (path) => dropTrailingSlash(path.toLowerCase()),
];

const NORMALIZABLE = /[A-Z]|\/$/;

interface Rule {
  route: Route;
  matches: (path: string) => boolean;
}

/** The routes that match a host and a path, up to the first one that matches every method. */
function routesOnPath(rules: readonly Rule[], host: string, path: string): Route[] {
  const onPath: Route[] = [];
  for (const { route, matches } of rules) {
    if (!matches(path) || !hostMatches(route.host, host)) continue;
    onPath.push(route);
    if (route.methods === undefined) break;
  }
  return onPath;
}

/** Every route that may be the first match of some path that starts with `stem`. */
function matchesBelow(
  stem: string,
  routes: readonly Route[],
  named: MethodSet,
): (Route | undefined)[] {
  const belowStem = { path: stem.slice(0, -1), isPrefix: true };
  const matches: Route[] = [];
  let unmatched = named & POST ? ANY_METHOD : named;
  for (const route of routes) {
    const pattern = patternOf(route);
    if (!mayOverlap(pattern, belowStem)) continue;
    if (methodsOf(route) & unmatched & (isGated(route) ? ANY_METHOD : named)) matches.push(route);
    if (!pattern.isPrefix || !pathMatcher(pattern)(stem)) continue;
    unmatched &= ~methodsOf(route);
    if (isCoreForPost(route)) unmatched &= named;
  }
  return unmatched & named ? [...matches, undefined] : matches;
}

function combine(matches: readonly (Route | undefined)[]): Classification {
  let result: Classification = { class: "open" };
  for (const route of matches) {
    if (route === undefined) {
      if (!isGated(result)) result = { class: "other" };
    } else if (route.class === "core") {
      if (result.class === "open") result = { class: "core" };
    } else if (route.class !== "open") {
      if ("room" in result && result.room !== route.room) return { class: "ambiguous" };
      if (result.class !== "browse") result = { class: route.class, room: route.room };
    }
  }
  return result;
}

/**
 * Builds the function that gives a request its class. Servers interpret one path in different ways
 * (see readings.ts), and the request is gated if any of those readings matches a gated route. The
 * Envoy filter implements the same rule, and both are tested with contracts/vectors/paths.ts.
 *
 * @example createClassifier(routes)("shop.example", "/pay/../sale/x", request) // browse, room sale
 */
export function createClassifier(
  routes: readonly Route[],
): (authority: string, target: string, request: MethodAndHeaders) => Classification {
  const routers = NORMALIZERS.map((normalize) => ({
    normalize,
    rules: routes.map((route) => {
      const { path, isPrefix } = patternOf(route);
      return { route, matches: pathMatcher({ path: normalize(path), isPrefix }) };
    }),
  }));
  const asWritten = routers.slice(0, 1);
  const hasNormalizableRoute = routes.some((route) => NORMALIZABLE.test(patternOf(route).path));
  const hostsMatter = routes.some((route) => route.host !== undefined);
  const methodsMatter = routes.some((route) => route.methods !== undefined);

  return (authority, target, request) => {
    const host = hostsMatter ? authority.toLowerCase().replace(/\.?(?::\d*)?$/, "") : "";
    const named = methodsMatter ? namedMethods(target, request) : ANY_METHOD;
    const readings = readingsOf(target);
    if (readings === undefined) {
      const onHost = routes.filter((route) => hostMatches(route.host, host));
      return combine(matchesBelow(stemOf(target), onHost, named));
    }
    const matches: (Route | undefined)[] = [];
    for (const reading of readings) {
      const routersDiffer = hasNormalizableRoute || NORMALIZABLE.test(reading);
      for (const { normalize, rules } of routersDiffer ? routers : asWritten) {
        matches.push(...routesForMethods(routesOnPath(rules, host, normalize(reading)), named));
      }
    }
    return combine(matches);
  };
}
