// Turns one second of a run into the counts that a filter would report.
import { addLists, addRoutes, addTotals, NO_TOTALS, sum } from "../../../admitter/index.ts";
import {
  CHECKOUT_UNITS,
  type FilterTotals,
  LATENCY_BUCKETS,
  type RouteTotals,
} from "../../../contracts/messages/filter.ts";
import type { RequestKind } from "../site.ts";
import type { Served } from "./backend.ts";
import type { Requests } from "./visitors.ts";

export interface Counts {
  totals: FilterTotals;
  routes: RouteTotals[];
}

export const NO_COUNTS: Counts = { totals: NO_TOTALS, routes: [] };

/** Adds `weight` times the counts of a second to an Envoy's running totals. */
export function addCounts(running: Counts, second: Counts, weight: number): Counts {
  return {
    totals: addTotals(running.totals, second.totals, weight),
    routes: addRoutes(running.routes, second.routes, weight),
  };
}

interface Activity {
  kinds: RequestKind[];
  /** The forwarded requests of each kind. */
  sent: number[];
  askedByAge: Requests[];
  shed: Requests;
  served: Served;
}

function routeCounts(name: string, { kinds, sent, askedByAge, served }: Activity): RouteTotals {
  const latency = served.latency.get(name) ?? [];
  const route = { name, ungated: 0, gated: 0, latency, byPassAge: askedByAge.map(() => 0) };
  for (const [index, kind] of kinds.entries()) {
    if (kind.route !== name) continue;
    const { class: requestClass, share } = kind;
    route[requestClass === "core" ? "ungated" : "gated"] += sent[index] ?? 0;
    if (requestClass === "core") continue;
    route.byPassAge = askedByAge.map(
      (asked, bin) => (route.byPassAge[bin] ?? 0) + share * asked[requestClass],
    );
  }
  return route;
}

export function countsOf(activity: Activity): Counts {
  const { kinds, sent, askedByAge, shed, served } = activity;
  const sentOf = (requestClass: RequestKind["class"]): number =>
    sum(sent.filter((_, index) => kinds[index]?.class === requestClass));
  const totals = {
    ...NO_TOTALS,
    forwarded: { core: sentOf("core"), checkout: sentOf("checkout"), browse: sentOf("browse") },
    shed,
    overloadErrors: served.timedOut,
    latency: addLists([...served.latency.values()], LATENCY_BUCKETS),
    unitsByPassAge: askedByAge.map(({ checkout, browse }) => checkout * CHECKOUT_UNITS + browse),
  };
  const names = [...new Set(kinds.map(({ route }) => route))];
  return { totals, routes: names.map((name) => routeCounts(name, activity)) };
}
