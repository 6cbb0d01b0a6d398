import type { Route } from "../config/routes.ts";
import { readingsOf, toAscii } from "./readings.ts";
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

function pathMatcher(pattern: string, fold: Fold): (path: string) => boolean {
  if (!pattern.endsWith("/*")) {
    const exact = fold(toAscii(pattern));
    return (path) => path === exact;
  }
  const base = fold(toAscii(pattern.slice(0, -2)));
  const below = `${base}/`;
  return (path) => path === base || path.startsWith(below);
}

export function hostMatches(pattern: string | undefined, host: string): boolean {
  if (pattern === undefined) return true;
  return pattern.startsWith("*.") ? host.endsWith(pattern.slice(1)) : host === pattern;
}

/** Every route that may be the first match of some path that starts with `stem`. */
function matchesBelow(stem: string, routes: readonly Route[]): (Route | undefined)[] {
  const lowerStem = stem.toLowerCase();
  const matches: Route[] = [];
  for (const route of routes) {
    const isPrefix = route.path.endsWith("/*");
    const below = toAscii(route.path).replace(/(?:\/\*?)?$/, "/");
    if (isPrefix && stem.startsWith(below)) return [...matches, route];
    const lower = below.toLowerCase();
    if (lower.startsWith(lowerStem) || (isPrefix && lowerStem.startsWith(lower))) {
      matches.push(route);
    }
  }
  return [...matches, undefined];
}

function combine(matches: readonly (Route | undefined)[]): Classification {
  const gated = matches.filter((route) => route !== undefined && route.class !== "core");
  const [first] = gated;
  if (first === undefined) return { class: matches.includes(undefined) ? "open" : "core" };
  if (gated.some((route) => route?.room !== first.room)) return { class: "ambiguous" };
  const browses = gated.some((route) => route?.class === "browse");
  return { class: browses ? "browse" : "checkout", room: first.room };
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
    rules: routes.map((route) => ({ route, matches: pathMatcher(route.path, fold) })),
  }));

  return (authority, target) => {
    const host = authority.toLowerCase().replace(/\.?(?::\d*)?$/, "");
    const readings = readingsOf(target);
    if (readings === undefined) {
      const onHost = routes.filter((route) => hostMatches(route.host, host));
      return combine(matchesBelow(stemOf(target), onHost));
    }
    const matches: (Route | undefined)[] = [];
    for (const reading of readings) {
      for (const { fold, rules } of routers) {
        const path = fold(reading);
        const rule = rules.find((it) => it.matches(path) && hostMatches(it.route.host, host));
        matches.push(rule?.route);
      }
    }
    return combine(matches);
  };
}
