// The targets of `npm run bench -- edge/crowds`, mostly in smaller crowds.
import { expect, it } from "vitest";
import {
  behindAbandonedTickets,
  carrierInCrowd,
  estimatesInLeavingCrowd,
  hoarderAgainstCrowd,
} from "../testing/crowd-scenarios.ts";

const seed = 2;

it.each([
  [100_000, 0],
  [20_000, 40],
])(
  "gets past %i abandoned tickets that polled for %i s, and then keeps the rate",
  (abandoned, pollSeconds) => {
    const result = behindAbandonedTickets({ seed, abandoned, live: 1000, pollSeconds });
    expect(result.firstInSeconds).toBeLessThanOrEqual(90);
    expect(result.shareOfRate).toBeGreaterThanOrEqual(0.9);
    expect(result.worstOvertakingSeconds).toBeLessThanOrEqual(10);
  },
);

it.each([
  [0, "at once", "burst"],
  [0.5, "gradually", "steady"],
  [0.9, "at once", "steady"],
  [0.9, "gradually", "burst"],
])(
  "shows a range that holds the real wait when %f leave %s, with %s arrivals",
  (abandonment, leaving, arriving) => {
    const result = estimatesInLeavingCrowd({ seed, abandonment, leaving, arriving, rate: 1 });
    expect(result.abandoned).toBeCloseTo(abandonment, 0.8);
    expect(Math.min(result.firstRangeHeld, result.anyRangeHeld)).toBeGreaterThanOrEqual(0.9);
    expect(result.medianWidth).toBeLessThan(2.5);
  },
);

it.each([
  ["joins first", 0],
  ["keeps joining", 0.8],
  ["drops cookies", 0],
])("holds an address that %s to its share, when %f of the others leave", (tactic, abandonment) => {
  const honest = Math.round(800 / (1 - abandonment));
  const { hoarderAdmissions, allAdmissions } = hoarderAgainstCrowd({
    seed,
    tactic,
    honest,
    abandonment,
  });
  expect(allAdmissions).toBeGreaterThan(700);
  expect(hoarderAdmissions).toBeLessThanOrEqual(20 + 0.05 * allAdmissions);
});

it("makes a carrier's visitors wait under 10% longer, and refuses none", () => {
  const { extraWait, notAdmitted } = carrierInCrowd({ seed, size: 3000, addresses: 200, skew: 1 });
  expect([extraWait < 0.1, notAdmitted]).toEqual([true, 0]);
});
