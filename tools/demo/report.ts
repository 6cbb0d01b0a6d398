import { brokenPromises } from "../rehearsal/report.ts";
import { formatTable } from "../../service/terminal-table.ts";
import type { Run } from "./runs.ts";

const yen = (amount: number): string => `¥${amount.toLocaleString("en")}`;

export function compareRuns(unprotected: Run, protectedRun: Run, budget: number): string {
  const row = (name: string, cell: (run: Run) => string | number): (string | number)[] => [
    name,
    cell(unprotected),
    cell(protectedRun),
  ];
  return formatTable([
    ["", "Unprotected", "Protected"],
    row("Core payments failed", ({ load }) => `${load.coreFailed} of ${load.corePayments}`),
    row("P99 that clients saw", ({ load }) => `${Math.round(load.latencyP99Ms)} ms`),
    row("Purchases completed", ({ load }) => `${load.purchases} of ${load.arrived}`),
    ["Visitors called out of order", "no line", protectedRun.load.calledOutOfOrder],
    row("Budget", () => yen(budget)),
    row("Granted", ({ granted }) => yen(granted)),
    row("Booked by the ledger", ({ booked }) => (booked === undefined ? "no ledger" : yen(booked))),
    row("Overrun", ({ granted }) => yen(Math.max(0, granted - budget))),
  ]);
}

/** One sentence for each promise that the run broke. */
export function promisesBrokenIn({ load, granted, booked = 0 }: Run, budget: number): string[] {
  const broken = brokenPromises(load);
  if (granted > budget)
    broken.push(`Broken: the budget was overspent by ${yen(granted - budget)}.`);
  if (booked !== granted) {
    broken.push(`Broken: ${yen(granted)} was granted, and the ledger has ${yen(booked)}.`);
  }
  return broken;
}
