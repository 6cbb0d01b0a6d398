// Arithmetic on the running totals that filters report.
import {
  type FilterTotals,
  LATENCY_BUCKETS,
  PASS_AGE_BINS,
} from "../../contracts/messages/filter.ts";

function combine(
  a: FilterTotals,
  b: FilterTotals,
  join: (a: number, b: number) => number,
): FilterTotals {
  const lists = (first: number[], second: number[]): number[] =>
    first.map((count, index) => join(count, second[index] ?? 0));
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

export function addTotals(a: FilterTotals, b: FilterTotals): FilterTotals {
  return combine(a, b, (first, second) => first + second);
}

export function totalsSince(later: FilterTotals, earlier: FilterTotals): FilterTotals {
  return combine(later, earlier, (after, before) => Math.max(0, after - before));
}

export function perSecond(totals: FilterTotals, spanMs: number): FilterTotals {
  return combine(totals, NO_TOTALS, (count) => (count * 1000) / spanMs);
}
