// Formats a score for the terminal and for the HTML report.
import type { Score } from "../score.ts";
import type { Simulation } from "../simulate.ts";

const percent = (digits: number) => (value: number | null) => `${(value ?? 0).toFixed(digits)}%`;
const seconds = (value: number | null): string => (value === null ? "never" : `${value} s`);

export const FIGURES: {
  key: keyof Score;
  label: string;
  show: (value: number | null) => string;
}[] = [
  { key: "purchases", label: "purchases", show: percent(0) },
  { key: "utilisation", label: "backend busy", show: percent(0) },
  { key: "overTarget", label: "seconds over target", show: percent(1) },
  { key: "hotCpu", label: "seconds of hot CPU", show: percent(1) },
  { key: "shed", label: "requests lost", show: percent(2) },
  { key: "checkoutsShed", label: "checkouts lost", show: percent(2) },
  { key: "longestBadSpellSeconds", label: "longest bad spell", show: seconds },
  { key: "fullAfterSeconds", label: "at capacity after", show: seconds },
];

/** A header, then one row for each figure. */
export function comparison({ law, fixed }: Simulation): string[][] {
  return [
    ["", "Surgegate", `fixed at ${fixed.rate.toFixed(fixed.rate < 100 ? 1 : 0)}/s`],
    ...FIGURES.map(({ key, label, show }) => [label, show(law.score[key]), show(fixed.score[key])]),
  ];
}
