// What an event report says, section by section.
import type { Action } from "../messages/actions.ts";
import type { EventReport, Figures } from "../messages/event-report.ts";
import { showMoneyWithSymbol } from "../money.ts";
import { outcomeOf, whatWasDone } from "./actions.ts";
import {
  compact,
  formatDuration,
  formatNumber,
  milliseconds,
  orUnknown,
  perSecond,
  withShare,
} from "./figures.ts";
import {
  type ChartLine,
  type ReportSection,
  type ReportTable,
  timeFormat,
} from "./report-layout.ts";
import { roomSection } from "./report-room.ts";

const AXIS_TOP_IN_TARGETS = 4;

const LATENCY_LINES: ChartLine[] = [
  { label: "Mean P99", color: "violet", variant: "area", read: (at) => at.backend.meanP99Ms },
  { label: "Worst second", color: "amber", read: (at) => at.backend.worstP99Ms },
  { label: "Target", color: "red", variant: "dashed", read: (at) => at.backend.targetMs },
];

const REQUEST_LINES: ChartLine[] = [
  {
    label: "Forwarded",
    color: "blue",
    variant: "area",
    read: (at) => at.backend.forwardedPerSecond,
  },
  { label: "Shed", color: "red", read: (at) => at.backend.shedPerSecond },
];

function backendSection({ backend }: Figures): ReportSection {
  const { forwarded, shed, targetMs, secondsOverTarget, secondsWithTarget } = backend;
  const maxAxisTop = (targetMs ?? Infinity) * AXIS_TOP_IN_TARGETS;
  const shortLatency = (ms: number): string =>
    ms < 1000 ? milliseconds(ms) : `${formatNumber(ms / 1000)} s`;
  return {
    title: "Backend",
    facts: {
      "Mean P99 latency": orUnknown(backend.meanP99Ms, milliseconds),
      "Worst second": orUnknown(backend.worstP99Ms, milliseconds),
      "Mean target": orUnknown(targetMs, milliseconds),
      "Over target":
        targetMs === null
          ? "No target"
          : withShare(secondsOverTarget, secondsWithTarget, formatDuration),
      Forwarded: formatNumber(forwarded),
      Shed: withShare(shed, forwarded + shed),
    },
    charts: [
      {
        title: "Latency against target",
        lines: LATENCY_LINES,
        format: milliseconds,
        axisLabel: shortLatency,
        maxAxisTop,
      },
      {
        title: "Requests and shedding a second",
        lines: REQUEST_LINES,
        format: perSecond,
        axisLabel: compact,
      },
    ],
    tables: [],
  };
}

function campaignSection([name, campaign]: [string, Figures["campaigns"][string]]): ReportSection {
  const format = (amount: number): string => showMoneyWithSymbol(amount, campaign.currency);
  const axisLabel = (amount: number): string =>
    showMoneyWithSymbol(amount, campaign.currency, "rounded");
  const left: ChartLine[] = [
    { label: "Left", color: "green", variant: "area", read: (at) => at.campaigns[name]?.remaining },
    { label: "Budget", color: "grey", variant: "dashed", read: (at) => at.campaigns[name]?.budget },
  ];
  const burn: ChartLine[] = [
    {
      label: "Spent a second",
      color: "amber",
      variant: "area",
      read: (at) => at.campaigns[name]?.spentPerSecond,
    },
  ];
  return {
    title: `Campaign ${name}`,
    facts: {
      Spent: format(campaign.spent),
      "Left at its end": format(campaign.remaining),
      ...(campaign.stranded > 0 && { Stranded: format(campaign.stranded) }),
      Budget: format(campaign.budget),
      "State at its end": campaign.state,
    },
    charts: [
      { title: "Budget left", lines: left, format, axisLabel },
      { title: "Budget burn", lines: burn, format, axisLabel },
    ],
    tables: [],
  };
}

function actionsSection(actions: Action[], showTime: (atMs: number) => string): ReportSection {
  const table: ReportTable = {
    title: "Oldest first",
    columns: [
      { title: "When" },
      { title: "Who did what", kind: "prose" },
      { title: "Detail", kind: "prose" },
      { title: "Outcome" },
    ],
    rows: actions.map((action) => [
      showTime(Date.parse(action.at)),
      `${action.by} ${whatWasDone(action)}`,
      action.detail ?? "",
      outcomeOf(action),
    ]),
  };
  const facts = { Actions: formatNumber(actions.length) };
  return {
    title: "Operators’ actions",
    facts,
    charts: [],
    tables: actions.length > 0 ? [table] : [],
  };
}

export function sectionsOf(report: EventReport, timeZone: string): ReportSection[] {
  const { total, actions } = report;
  const showTime = timeFormat(report, timeZone);
  return [
    ...Object.entries(total.rooms).map((room) => roomSection(room, report, showTime)),
    backendSection(total),
    ...Object.entries(total.campaigns).map(campaignSection),
    actionsSection(actions, showTime),
  ];
}
