// The parts that an event report is laid out in. The console and the HTML file each draw these in
// their own way, so they always say the same.
import type { EventReport, Figures } from "../messages/event-report.ts";
import { formatDuration } from "./figures.ts";

export interface ChartLine {
  label: string;
  color: "blue" | "green" | "amber" | "violet" | "red" | "grey";
  variant?: "area" | "dashed";
  read: (step: Figures) => number | null | undefined;
}

export interface ReportChart {
  title: string;
  lines: ChartLine[];
  format: (value: number) => string;
  axisLabel: (value: number) => string;
  /** The axis stops at this value, so that one spike does not flatten the rest of the chart. */
  maxAxisTop?: number;
}

export interface ReportTable {
  title: string;
  columns: { title: string; kind?: "number" | "prose" }[];
  rows: string[][];
}

export interface ReportSection {
  title: string;
  facts: Record<string, string>;
  charts: ReportChart[];
  tables: ReportTable[];
}

/** Every step from the first to the last, with null for those that have no record. */
export function evenSteps({ steps, stepSeconds }: EventReport): (Figures | null)[] {
  const firstMs = steps[0]?.atMs ?? 0;
  const even: (Figures | null)[] = [];
  for (const step of steps) {
    while (firstMs + even.length * stepSeconds * 1000 < step.atMs) even.push(null);
    even.push(step);
  }
  return even;
}

/** Formats the times within a report. They have a date only if it covers more than one day. */
export function timeFormat({ total }: EventReport, timeZone: string): (atMs: number) => string {
  const day = new Intl.DateTimeFormat("en-GB", { timeZone, day: "numeric", month: "short" });
  const clock = new Intl.DateTimeFormat("en-GB", { timeZone, timeStyle: "medium" });
  const isOneDay = day.format(total.atMs) === day.format(total.untilMs);
  return (atMs) => (isOneDay ? clock.format(atMs) : `${day.format(atMs)} ${clock.format(atMs)}`);
}

export function periodCaption(report: EventReport, timeZone: string): string {
  const { total, stepSeconds, unrecordedSeconds } = report;
  const full = new Intl.DateTimeFormat("en-GB", {
    timeZone,
    dateStyle: "medium",
    timeStyle: "medium",
  });
  const period = `${full.format(total.atMs)} to ${full.format(total.untilMs)} (${timeZone})`;
  const steps = `${period}, in steps of ${formatDuration(stepSeconds)}.`;
  if (unrecordedSeconds === 0) return steps;
  return (
    `${steps} The admitter was down for ${formatDuration(unrecordedSeconds)} of it. ` +
    "Visitors and money of that time are counted when it came back; latency and requests are missing."
  );
}
