// Arithmetic on the running totals that filters report.
import {
  CHECKOUT_UNITS,
  type FilterTotals,
  LATENCY_BUCKETS,
  PASS_AGE_BINS,
} from "../../contracts/messages/filter.ts";

/** The tokens that these requests take from the brake's bucket in a filter. */
export function brakeTokens(requests: { checkout: number; browse: number }): number {
  return requests.checkout * CHECKOUT_UNITS + requests.browse;
}

/** Computes a + factor × b for each count, with a minimum of zero. */
function combine(a: FilterTotals, b: FilterTotals, factor: number): FilterTotals {
  const join = (first: number, second: number): number => Math.max(0, first + factor * second);
  const lists = (first: number[], second: number[]): number[] => {
    const joined = first.slice();
    for (let at = 0; at < joined.length; at++) joined[at] = join(first[at] ?? 0, second[at] ?? 0);
    return joined;
  };
  return {
    forwarded: {
      core: join(a.forwarded.core, b.forwarded.core),
      checkout: join(a.forwarded.checkout, b.forwarded.checkout),
      browse: join(a.forwarded.browse, b.forwarded.browse),
    },
    shed: {
      checkout: join(a.shed.checkout, b.shed.checkout),
      browse: join(a.shed.browse, b.shed.browse),
    },
    overPassLimit: join(a.overPassLimit, b.overPassLimit),
    withoutPass: join(a.withoutPass, b.withoutPass),
    overloadErrors: join(a.overloadErrors, b.overloadErrors),
    latency: lists(a.latency, b.latency),
    unitsByPassAge: lists(a.unitsByPassAge, b.unitsByPassAge),
  };
}

export const NO_TOTALS: FilterTotals = {
  forwarded: { core: 0, checkout: 0, browse: 0 },
  shed: { checkout: 0, browse: 0 },
  overPassLimit: 0,
  withoutPass: 0,
  overloadErrors: 0,
  latency: Array.from({ length: LATENCY_BUCKETS }, () => 0),
  unitsByPassAge: PASS_AGE_BINS.map(() => 0),
};

export function addTotals(a: FilterTotals, b: FilterTotals, factor = 1): FilterTotals {
  return combine(a, b, factor);
}

export function totalsSince(later: FilterTotals, earlier: FilterTotals): FilterTotals {
  return combine(later, earlier, -1);
}

export function scaleTotals(totals: FilterTotals, factor: number): FilterTotals {
  return combine(NO_TOTALS, totals, factor);
}
