import { brokenPromises } from "../rehearsal/report.ts";
import { formatTable } from "../shared/table.ts";
import type { Run } from "./runs.ts";

const yen = (amount: number): string => `¥${amount.toLocaleString("en")}`;

export function compareRuns(unprotected: Run, guarded: Run, budget: number): string {
  const row = (name: string, cell: (run: Run) => string | number): (string | number)[] => [
    name,
    cell(unprotected),
    cell(guarded),
  ];
  return formatTable([
    ["", "Unprotected", "Protected"],
    row("Core payments failed", ({ crowd }) => `${crowd.coreFailed} of ${crowd.corePayments}`),
    row("P99 that clients saw", ({ crowd }) => `${Math.round(crowd.latencyP99Ms)} ms`),
    row("Purchases completed", ({ crowd }) => `${crowd.purchases} of ${crowd.arrived}`),
    ["Visitors called out of order", "no line", guarded.crowd.calledOutOfOrder],
    row("Budget", () => yen(budget)),
    row("Granted", ({ granted }) => yen(granted)),
    row("Booked by the ledger", ({ booked }) => (booked === undefined ? "no ledger" : yen(booked))),
    row("Overrun", ({ granted }) => yen(Math.max(0, granted - budget))),
  ]);
}

/** In words. Empty when every promise was kept. */
export function promisesBrokenIn({ crowd, granted, booked = 0 }: Run, budget: number): string[] {
  const broken = brokenPromises(crowd);
  if (granted > budget)
    broken.push(`Broken: the budget was overspent by ${yen(granted - budget)}.`);
  if (booked !== granted) {
    broken.push(`Broken: ${yen(granted)} was granted, and the ledger has ${yen(booked)}.`);
  }
  return broken;
}
