// The report as one table for a spreadsheet, with a row for each step of time.
import { stringify } from "csv-stringify/sync";
import { wallClock } from "../../contracts/config/wall-clock.ts";
import type { Action } from "../../contracts/messages/actions.ts";
import type {
  EventReport,
  Figures,
  LaneFigures,
  RoomFigures,
} from "../../contracts/messages/event-report.ts";
import { inMajorUnits } from "../../contracts/money.ts";
import { outcomeOf, whatWasDone } from "../../contracts/wording/actions.ts";

type Row = Record<string, string | number | null | undefined>;

function prefixed(prefix: string, row: Row): Row {
  return Object.fromEntries(Object.entries(row).map(([name, cell]) => [`${prefix}.${name}`, cell]));
}

function lineCells({ joined, admitted, abandoned, peakWaiting, waitSeconds }: LaneFigures): Row {
  return {
    joined,
    admitted,
    abandoned,
    peak_waiting: peakWaiting,
    wait_p50_seconds: waitSeconds?.p50,
    wait_p90_seconds: waitSeconds?.p90,
    wait_p99_seconds: waitSeconds?.p99,
  };
}

function roomCells(room: RoomFigures): Row {
  const lanes = Object.entries(room.lanes).map(([name, lane]) =>
    prefixed(`lane.${name}`, lineCells(lane)),
  );
  return {
    arrivals: room.joined + room.walkedIn,
    admissions: room.admitted + room.walkedIn,
    walked_in: room.walkedIn,
    bypassed: room.bypassed,
    ...lineCells(room),
    rate_per_second: room.admitPerSecond,
    cause: room.causes[0]?.cause,
    reason: room.causes[0]?.reason,
    ...Object.assign({}, ...lanes),
  };
}

function campaignCells({ currency, state, ...figures }: Figures["campaigns"][string]): Row {
  // As numbers, so that the minus sign of a net refund is not taken for the start of a formula.
  const major = (amount: number): number => Number(inMajorUnits(amount, currency));
  return {
    currency,
    spent: major(figures.spent),
    remaining: major(figures.remaining),
    stranded: major(figures.stranded),
    budget: major(figures.budget),
    state,
  };
}

function figureCells({ rooms, backend, campaigns }: Figures): Row {
  const isReported = backend.forwardedPerSecond !== null;
  const groups = [
    ...Object.entries(rooms).map(([name, room]) => prefixed(`room.${name}`, roomCells(room))),
    prefixed("backend", {
      latency_p99_mean_ms: backend.meanP99Ms,
      latency_p99_worst_ms: backend.worstP99Ms,
      latency_target_ms: backend.targetMs,
      seconds_over_target: backend.targetMs && backend.secondsOverTarget,
      forwarded: isReported ? backend.forwarded : null,
      shed: isReported ? backend.shed : null,
    }),
    ...Object.entries(campaigns).map(([name, campaign]) =>
      prefixed(`campaign.${name}`, campaignCells(campaign)),
    ),
  ];
  return Object.assign({}, ...groups) as Row;
}

function describeAction(action: Action, timeZone: string): string {
  const time = wallClock(Date.parse(action.at), timeZone).slice(11);
  const detail = action.detail === null ? "" : `: ${action.detail}`;
  const outcome = action.problem === null ? "" : ` (${outcomeOf(action)})`;
  return `${time} ${action.by} ${whatWasDone(action)}${detail}${outcome}`;
}

export function reportCsv(report: EventReport, timeZone: string): string {
  const stepMs = report.stepSeconds * 1000;
  const steps = new Map(report.steps.map((step) => [step.atMs, step]));
  const actions = Map.groupBy(
    report.actions,
    ({ at }) => Math.floor(Date.parse(at) / stepMs) * stepMs,
  );
  // An action that was taken while the admitter was down gets a row without figures.
  const timesMs = [...new Set([...steps.keys(), ...actions.keys()])].sort((a, b) => a - b);
  const rows = timesMs.map((atMs): Row => {
    const step = steps.get(atMs);
    return {
      time: wallClock(atMs, timeZone).replace("T", " "),
      time_zone: timeZone,
      seconds: report.stepSeconds,
      ...(step && figureCells(step)),
      actions: actions
        .get(atMs)
        ?.map((action) => describeAction(action, timeZone))
        .join("; "),
    };
  });
  const figureColumns = Object.keys(figureCells(report.total));
  const columns = ["time", "time_zone", "seconds", ...figureColumns, "actions"];
  const records = rows.map((row) => columns.map((column) => row[column]));
  // Without a byte-order mark, Excel reads UTF-8 as the machine's own encoding.
  return stringify([columns, ...records], { bom: true, escape_formulas: true });
}
