// The line's targets for presence, estimates and fairness, in seeded crowds on a virtual clock.
// No figure depends on the machine.
import {
  behindAbandonedTickets,
  carrierInCrowd,
  estimatesInLeavingCrowd,
  hoarderAgainstCrowd,
} from "../../../edge-worker/testing/crowd-scenarios.ts";
import { printFigure } from "../harness/rounds.ts";

const seed = 1;
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const atLeast90 = (share: number): { text: string; met: boolean } => ({
  text: "90%",
  met: share >= 0.9,
});

for (const pollSeconds of [0, 60]) {
  const result = behindAbandonedTickets({ seed, abandoned: 100_000, live: 3000, pollSeconds });
  const { firstInSeconds, shareOfRate, worstOvertakingSeconds } = result;
  const what = `first live visitor behind 100,000 abandoned tickets that polled for ${pollSeconds} s`;
  printFigure(what, `in after ${firstInSeconds} s`, { text: "90 s", met: firstInSeconds <= 90 });
  printFigure(
    "  admissions from then on, against the rate",
    percent(shareOfRate),
    atLeast90(shareOfRate),
  );
  printFigure(
    "  longest that anyone got in before an earlier ticket",
    `${worstOvertakingSeconds} s`,
  );
}

for (const arriving of ["burst", "steady"] as const) {
  for (const leaving of ["at once", "gradually"] as const) {
    for (const abandonment of leaving === "at once" ? [0, 0.3, 0.6, 0.9] : [0.3, 0.6, 0.9]) {
      const result = estimatesInLeavingCrowd({ seed, abandonment, leaving, arriving, rate: 5 });
      const { abandoned, firstRangeHeld, anyRangeHeld, firstWidth, medianWidth } = result;
      printFigure(
        `waits within the shown range, ${arriving} arrivals, ${percent(abandoned)} leave ${leaving}`,
        `${percent(firstRangeHeld)} at joining, ${percent(anyRangeHeld)} at any moment`,
        atLeast90(Math.min(firstRangeHeld, anyRangeHeld)),
      );
      printFigure(
        "  the range's high end over its low end",
        `${firstWidth.toFixed(1)}× at joining, ${medianWidth.toFixed(1)}× overall`,
      );
    }
  }
}

for (const tactic of ["joins first", "keeps joining", "drops cookies"] as const) {
  for (const abandonment of [0, 0.8]) {
    const honest = Math.round(3000 / (1 - abandonment));
    const { hoarderAdmissions, allAdmissions } = hoarderAgainstCrowd({
      seed,
      tactic,
      honest,
      abandonment,
    });
    printFigure(
      `one address that ${tactic}, while ${percent(abandonment)} of the others leave`,
      `${hoarderAdmissions} of ${allAdmissions} admissions`,
      { text: "at most 20 and 5%", met: hoarderAdmissions <= 20 + 0.05 * allAdmissions },
    );
  }
}

for (const [addresses, skew] of [
  [200, 0],
  [200, 1],
  [4, 0],
] as const) {
  const { extraWait, inOverflow, notAdmitted } = carrierInCrowd({
    seed,
    size: 30_000,
    addresses,
    skew,
  });
  printFigure(
    `extra wait of 30% of a crowd behind ${addresses} ${skew === 0 ? "evenly" : "unevenly"} used addresses`,
    `${percent(extraWait)} (${inOverflow} in the overflow lane, ${notAdmitted} not admitted)`,
    addresses === 200
      ? { text: "under 10%", met: extraWait < 0.1 && notAdmitted === 0 }
      : undefined,
  );
}
