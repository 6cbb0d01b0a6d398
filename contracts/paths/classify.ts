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

type Fold = (path: string) => string;

const dropTrailingSlash: Fold = (path) => (path.endsWith("/") ? path.slice(0, -1) : path);

/** Routers may ignore letter case, a trailing slash, both or neither. */
const FOLDS: readonly Fold[] = [
  (path) => path,
  (path) => path.toLowerCase(),
  dropTrailingSlash,
  (path) => dropTrailingSlash(path.toLowerCase()),
];

const FOLDABLE = /[A-Z]|\/$/;

interface Rule {
  route: Route;
  matches: (path: string) => boolean;
}

/** The routes that match a host and a path, up to the first that leaves no method to the rest. */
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
  let left = named & POST ? ANY_METHOD : named;
  for (const route of routes) {
    const pattern = patternOf(route);
    if (!mayOverlap(pattern, belowStem)) continue;
    if (methodsOf(route) & left & (isGated(route) ? ANY_METHOD : named)) matches.push(route);
    if (!pattern.isPrefix || !pathMatcher(pattern)(stem)) continue;
    left &= ~methodsOf(route);
    if (isCoreForPost(route)) left &= named;
  }
  return left & named ? [...matches, undefined] : matches;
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
 * Builds the rule that edge and filter share: if any reading of a request is gated, it is gated.
 *
 * @example createClassifier(routes)("shop.example", "/pay/../sale/x", request) // browse, room sale
 */
export function createClassifier(
  routes: readonly Route[],
): (authority: string, target: string, request: MethodAndHeaders) => Classification {
  const routers = FOLDS.map((fold) => ({
    fold,
    rules: routes.map((route) => {
      const { path, isPrefix } = patternOf(route);
      return { route, matches: pathMatcher({ path: fold(path), isPrefix }) };
    }),
  }));
  const asWritten = routers.slice(0, 1);
  const hasFoldableRoute = routes.some((route) => FOLDABLE.test(patternOf(route).path));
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
      const foldsMatter = hasFoldableRoute || FOLDABLE.test(reading);
      for (const { fold, rules } of foldsMatter ? routers : asWritten) {
        matches.push(...routesForMethods(routesOnPath(rules, host, fold(reading)), named));
      }
    }
    return combine(matches);
  };
}
