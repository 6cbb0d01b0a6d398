import type { Route } from "../config/routes.ts";
import { hostMatches, type Pattern, patternOf } from "./pattern.ts";
import { readingsOf } from "./readings.ts";
import { stemOf } from "./stem.ts";

export type Classification =
  /** Every reading is a core route. */
  | { class: "core" }
  /** No reading is gated. */
  | { class: "open" }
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

function pathMatcher({ path, isPrefix }: Pattern, fold: Fold): (path: string) => boolean {
  const own = fold(path);
  const below = `${own}/`;
  return (folded) => folded === own || (isPrefix && folded.startsWith(below));
}

/** Every route that may be the first match of some path that starts with `stem`. */
function matchesBelow(stem: string, routes: readonly Route[]): (Route | undefined)[] {
  const lowerStem = stem.toLowerCase();
  const matches: Route[] = [];
  for (const route of routes) {
    const { path, isPrefix } = patternOf(route);
    const below = `${dropTrailingSlash(path)}/`;
    if (isPrefix && stem.startsWith(below)) return [...matches, route];
    const lower = below.toLowerCase();
    if (lower.startsWith(lowerStem) || (isPrefix && lowerStem.startsWith(lower))) {
      matches.push(route);
    }
  }
  return [...matches, undefined];
}

function combine(matches: readonly (Route | undefined)[]): Classification {
  let result: Classification = { class: "core" };
  for (const route of matches) {
    if (route === undefined) {
      if (result.class === "core") result = { class: "open" };
    } else if (route.class !== "core") {
      if ("room" in result && result.room !== route.room) return { class: "ambiguous" };
      if (result.class !== "browse") result = { class: route.class, room: route.room };
    }
  }
  return result;
}

/**
 * Builds the rule that edge and filter share: if any reading of a request is gated, it is gated.
 *
 * @example createClassifier(config.routes)("shop.example", "/pay/../sale/x") // browse, room sale
 */
export function createClassifier(
  routes: readonly Route[],
): (authority: string, target: string) => Classification {
  const routers = FOLDS.map((fold) => ({
    fold,
    rules: routes.map((route) => ({ route, matches: pathMatcher(patternOf(route), fold) })),
  }));
  const asWritten = routers.slice(0, 1);
  const hasFoldableRoute = routes.some((route) => FOLDABLE.test(patternOf(route).path));
  const hostsMatter = routes.some((route) => route.host !== undefined);

  return (authority, target) => {
    const host = hostsMatter ? authority.toLowerCase().replace(/\.?(?::\d*)?$/, "") : "";
    const readings = readingsOf(target);
    if (readings === undefined) {
      const onHost = routes.filter((route) => hostMatches(route.host, host));
      return combine(matchesBelow(stemOf(target), onHost));
    }
    const matches: (Route | undefined)[] = [];
    for (const reading of readings) {
      const foldsMatter = hasFoldableRoute || FOLDABLE.test(reading);
      for (const { fold, rules } of foldsMatter ? routers : asWritten) {
        const path = fold(reading);
        const rule = rules.find((it) => it.matches(path) && hostMatches(it.route.host, host));
        matches.push(rule?.route);
      }
    }
    return combine(matches);
  };
}
