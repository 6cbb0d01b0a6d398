// Arithmetic on the running totals of each route.
import { OTHER_ROUTES } from "../../contracts/config/route-names.ts";
import type { FilterReport, FilterTotals, RouteTotals } from "../../contracts/messages/filter.ts";
import { brakeTokens } from "./totals.ts";

/** Applies `join` to each pair of counts. A count that a short list leaves out is zero. */
function combine(
  a: RouteTotals,
  b: RouteTotals | undefined,
  join: (first: number, second: number) => number,
): RouteTotals {
  const lists = (first: number[], second: number[] = []): number[] => {
    const joined = [];
    for (let at = 0; at < Math.max(first.length, second.length); at++) {
      joined.push(join(first[at] ?? 0, second[at] ?? 0));
    }
    return joined;
  };
  return {
    name: a.name,
    ungated: join(a.ungated, b?.ungated ?? 0),
    gated: join(a.gated, b?.gated ?? 0),
    latency: lists(a.latency, b?.latency),
    byPassAge: lists(a.byPassAge, b?.byPassAge),
  };
}

/** Presents the rates of a filter that reports no routes as those of one route. */
export function asOneRoute({ forwarded, latency, unitsByPassAge }: FilterTotals): RouteTotals {
  const gated = forwarded.checkout + forwarded.browse;
  const requestsPerToken = gated > 0 ? gated / brakeTokens(forwarded) : 1;
  const byPassAge = unitsByPassAge.map((tokens) => tokens * requestsPerToken);
  return { name: OTHER_ROUTES, ungated: forwarded.core, gated, latency, byPassAge };
}

/**
 * Returns each route's counts per second between two reports. A route that a pushed config has just
 * added may bring totals from long ago, so it counts from its second report.
 */
export function routeRates(
  later: RouteTotals[],
  earlier: Pick<FilterReport, "routes" | "uptimeMs">,
  spanMs: number,
): RouteTotals[] {
  const perSecond = (now: number, before: number): number =>
    (Math.max(0, now - before) * 1000) / spanMs;
  return later.flatMap((route) => {
    const before = earlier.routes?.find(({ name }) => name === route.name);
    return before === undefined && earlier.uptimeMs > 0 ? [] : combine(route, before, perSecond);
  });
}

/** Computes a + factor × b for the routes of both lists, matching them by name. */
export function addRoutes(a: RouteTotals[], b: RouteTotals[], factor = 1): RouteTotals[] {
  const byName = new Map(a.map((route) => [route.name, route]));
  for (const route of b) {
    const added = combine(route, byName.get(route.name), (own, other) => other + factor * own);
    byName.set(route.name, added);
  }
  return [...byName.values()];
}
