import { formatTable } from "../../service/terminal-table.ts";
import type { Progress } from "./load-generator.ts";
import type { Summary } from "./load-stats.ts";

export function describeProgress(progress: Progress): string {
  const field = (name: string, value: number, width: number): string =>
    `${name} ${String(Math.round(value)).padEnd(width)}`;
  return [
    `${progress.second} s`.padStart(6),
    field("arrived", progress.arrived, 5),
    field("in line", progress.waiting, 5),
    field("completed", progress.completed, 5),
    field("core failed", progress.coreFailed, 4),
    `P99 ${Math.round(progress.latencyP99Ms)} ms`,
  ].join("  ");
}

export function describeSummary(summary: Summary): string {
  const { arrived, dropped, completed, gaveUp } = summary;
  return formatTable([
    ["Visitors who arrived", arrived],
    ["Arrivals that could not be played", dropped],
    ["Admitted", summary.admitted],
    ["Visits completed", completed],
    ["Visits failed", gaveUp],
    ["Visits unfinished at the end", arrived - dropped - completed - gaveUp],
    ["Thrown out with a pass", summary.thrownOut],
    ["Called out of order", summary.calledOutOfOrder],
    ["Shop requests failed", `${summary.requestsFailed} of ${summary.requests}`],
    ["Core payments failed", `${summary.coreFailed} of ${summary.corePayments}`],
    ["P99, all requests", `${summary.latencyP99Ms} ms`],
    ["P99, core payments", `${summary.coreLatencyP99Ms} ms`],
  ]);
}

/** One sentence for each promise that the visitors saw broken. */
export function brokenPromises(summary: Summary): string[] {
  const checks: [isBroken: boolean, description: string][] = [
    [summary.coreFailed > 0, `${summary.coreFailed} core payments failed`],
    [summary.calledOutOfOrder > 0, `${summary.calledOutOfOrder} visitors were called out of order`],
    [summary.arrived > 0 && summary.admitted === 0, "nobody got in"],
  ];
  return checks
    .filter(([isBroken]) => isBroken)
    .map(([, description]) => `Broken: ${description}.`);
}

/** Why visits failed, the commonest reason first. Empty when none did. */
export function failedVisits({ arrived, completed, gaveUp, failures }: Summary): string[] {
  if (arrived > 0 && completed === 0 && gaveUp === 0) {
    return ["Failed: no visit was completed before the rehearsal ended."];
  }
  return Object.entries(failures)
    .toSorted(([, a], [, b]) => b - a)
    .map(([reason, count]) => `Failed: ${count} of ${arrived} visits: ${reason}.`);
}
