// The event report's section on one room.
import type { EventReport, Figures, RoomFigures } from "../messages/event-report.ts";
import {
  capitalised,
  compact,
  formatDuration,
  formatNumber,
  orUnknown,
  perSecond,
  UNKNOWN,
  withShare,
} from "./figures.ts";
import type { ChartLine, ReportChart, ReportSection, ReportTable } from "./report-layout.ts";

const MAX_SPANS = 30;

const CAUSE_NAMES: Record<string, string> = {
  early: "Not yet open",
  full: "Room full",
  fixed: "Fixed rate",
  unreachable: "Room not answering",
  noReports: "No Envoy reporting",
  roomMax: "Highest rate allowed",
};

/** A cause that is not listed reads well as its own words, such as "Slow start" for `slowStart`. */
function causeName(cause: string): string {
  const words = cause.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return CAUSE_NAMES[cause] ?? capitalised(words);
}

function chartsOf(name: string): ReportChart[] {
  const of =
    (read: (room: RoomFigures) => number | null | undefined): ChartLine["read"] =>
    ({ rooms }: Figures) =>
      rooms[name] && read(rooms[name]);
  // A room that did not answer has no arrivals, and the length of its line is not known either.
  const waiting = of((room) => (room.arrivalsPerSecond === null ? null : room.peakWaiting));
  const flow: ChartLine[] = [
    { label: "Arrivals", color: "amber", read: of((room) => room.arrivalsPerSecond) },
    {
      label: "Admitted",
      color: "green",
      variant: "area",
      read: of((room) => room.admittedPerSecond),
    },
  ];
  const rate: ChartLine[] = [
    { label: "Rate", color: "grey", variant: "area", read: of((room) => room.admitPerSecond) },
  ];
  const line: ChartLine[] = [
    { label: "Waiting", color: "blue", variant: "area", read: waiting },
    { label: "Abandoned in the step", color: "red", read: of((room) => room.abandoned) },
  ];
  const waits: ChartLine[] = [
    {
      label: "Median",
      color: "violet",
      variant: "area",
      read: of((room) => room.waitSeconds?.p50),
    },
    { label: "P90", color: "amber", read: of((room) => room.waitSeconds?.p90) },
  ];
  const shortWait = (seconds: number): string =>
    seconds < 120 ? `${compact(seconds)} s` : `${formatNumber(seconds / 60)} min`;
  return [
    {
      title: "Arrivals and admissions a second",
      lines: flow,
      format: perSecond,
      axisLabel: compact,
    },
    { title: "Rate allowed", lines: rate, format: perSecond, axisLabel: compact },
    { title: "In line", lines: line, format: formatNumber, axisLabel: compact },
    { title: "Wait of those admitted", lines: waits, format: formatDuration, axisLabel: shortWait },
  ];
}

function lanesTable({ lanes }: RoomFigures): ReportTable {
  const figures = ["Joined", "Admitted", "Abandoned", "Longest line", "Median wait", "P90 wait"];
  return {
    title: "Lanes",
    columns: [{ title: "Lane" }, ...figures.map((title) => ({ title, kind: "number" as const }))],
    rows: Object.entries(lanes).map(([name, lane]) => [
      name,
      formatNumber(lane.joined),
      formatNumber(lane.admitted),
      withShare(lane.abandoned, lane.joined),
      formatNumber(lane.peakWaiting),
      orUnknown(lane.waitSeconds?.p50, formatDuration),
      orUnknown(lane.waitSeconds?.p90, formatDuration),
    ]),
  };
}

function causesTable({ causes }: RoomFigures): ReportTable {
  return {
    title: "What held the rate",
    columns: [
      { title: "Cause" },
      { title: "In all", kind: "number" },
      { title: "Mean rate", kind: "number" },
      { title: "Last reason", kind: "prose" },
    ],
    rows: causes.map(({ cause, seconds, admitPerSecond, reason }) => [
      causeName(cause),
      formatDuration(seconds),
      orUnknown(admitPerSecond, perSecond),
      reason,
    ]),
  };
}

interface Span {
  atMs: number;
  untilMs: number;
  cause: string;
  reason: string;
  rates: number[];
}

/** Joins consecutive steps that have the same main cause. */
function spansOf(name: string, { steps, total }: EventReport): Span[] {
  const spans: Span[] = [];
  for (const step of steps) {
    const main = step.rooms[name]?.causes[0];
    if (main === undefined) continue;
    const { cause, reason, admitPerSecond } = main;
    const atMs = Math.max(step.atMs, total.atMs);
    const untilMs = Math.min(step.untilMs, total.untilMs);
    const rates = admitPerSecond === null ? [] : [admitPerSecond];
    const last = spans.at(-1);
    if (last?.cause === cause && last.untilMs === atMs) {
      Object.assign(last, { untilMs, reason }).rates.push(...rates);
    } else {
      spans.push({ atMs, untilMs, cause, reason, rates });
    }
  }
  return spans;
}

function spansTable(spans: Span[], showTime: (atMs: number) => string): ReportTable {
  const secondsOf = ({ atMs, untilMs }: Span): number => (untilMs - atMs) / 1000;
  const longest = new Set(
    spans.toSorted((a, b) => secondsOf(b) - secondsOf(a)).slice(0, MAX_SPANS),
  );
  const rangeOf = (rates: number[]): string => {
    if (rates.length === 0) return UNKNOWN;
    const ends = [Math.min(...rates), Math.max(...rates)].map(formatNumber);
    return `${[...new Set(ends)].join(" to ")}/s`;
  };
  const cut = `: the ${MAX_SPANS} longest of ${spans.length} stretches. The CSV has every step`;
  return {
    title: `The rate and its reasons over time${spans.length > MAX_SPANS ? cut : ""}`,
    columns: [
      { title: "From" },
      { title: "For", kind: "number" },
      { title: "Rate", kind: "number" },
      { title: "Cause" },
      { title: "Last reason", kind: "prose" },
    ],
    rows: spans
      .filter((span) => longest.has(span))
      .map((span) => [
        showTime(span.atMs),
        formatDuration(secondsOf(span)),
        rangeOf(span.rates),
        causeName(span.cause),
        span.reason,
      ]),
  };
}

export function roomSection(
  [name, room]: [string, RoomFigures],
  report: EventReport,
  showTime: (atMs: number) => string,
): ReportSection {
  const { joined, admitted, walkedIn, waitSeconds } = room;
  const tables = [lanesTable(room), causesTable(room), spansTable(spansOf(name, report), showTime)];
  return {
    title: `Room ${name}`,
    facts: {
      Arrivals: formatNumber(joined + walkedIn),
      Admissions: formatNumber(admitted + walkedIn),
      "Walked in": formatNumber(walkedIn),
      "Joined the line": formatNumber(joined),
      Abandoned: withShare(room.abandoned, joined),
      ...(room.bypassed > 0 && { Bypassed: formatNumber(room.bypassed) }),
      "Longest line": formatNumber(room.peakWaiting),
      "Median wait": orUnknown(waitSeconds?.p50, formatDuration),
      "P90 wait": orUnknown(waitSeconds?.p90, formatDuration),
      "P99 wait": orUnknown(waitSeconds?.p99, formatDuration),
    },
    charts: chartsOf(name),
    tables: tables.filter(({ rows }) => rows.length > 0),
  };
}
