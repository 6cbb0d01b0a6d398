// Wraps the chart library uPlot. No other file uses it.
import uPlot from "uplot";
import { timeOfDay } from "../text/format.ts";

export interface Line {
  /** Names the CSS variable `--line-COLOR`. */
  color: "blue" | "green" | "amber" | "violet" | "red" | "grey";
  variant?: "area" | "dashed";
}

export interface PlotOptions {
  lines: Line[];
  axisLabel: (value: number) => string;
  /** The axis reaches at least this, so that an idle chart has a sensible scale. */
  minAxisTop: number;
  /** Called with the index of the point under the pointer, or with null when it leaves. */
  onHover: (index: number | null) => void;
}

interface Frame {
  fromMs: number;
  toMs: number;
  /** The axis stops at this value, so that one spike does not flatten the rest of the chart. */
  maxAxisTop: number;
}

export interface Plot {
  draw(timesMs: number[], values: (number | null)[][], frame: Frame): void;
  destroy(): void;
}

const FONT = "11px Inter, system-ui, sans-serif";
const AXIS_WIDTH = 56;
const HALF_LABEL_WIDTH = 25;
const DAY_MS = 86_400_000;
const TICKS_MS = [
  ...[0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 180, 360, 720].map((minutes) => minutes * 60_000),
  ...[1, 2, 7, 14].map((days) => days * DAY_MS),
];
const dayOfMonth = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short" });

/** Read at each drawing, so that the canvas follows a change between light and dark. */
const css = (name: string): string => getComputedStyle(document.body).getPropertyValue(name);

/** A value between two gaps makes no line, so it gets a dot. */
function isolatedPoints({ data }: uPlot, series: number): number[] {
  const has = (index: number): boolean => typeof data[series]?.[index] === "number";
  return [...data[0].keys()].filter((index) => has(index) && !has(index - 1) && !has(index + 1));
}

function seriesOf({ color, variant }: Line): uPlot.Series {
  const stroke = (): string => css(`--line-${color}`);
  return {
    stroke,
    width: variant === "dashed" ? 1.25 : 1.75,
    points: { show: false, filter: isolatedPoints, size: 3, fill: stroke },
    ...(variant === "dashed" && { dash: [5, 4].map((length) => length * devicePixelRatio) }),
    ...(variant === "area" && { fill: () => `${stroke()}22` }),
  };
}

function isLabelClipped(plot: uPlot, tickMs: number): boolean {
  return plot.valToPos(tickMs, "x") > plot.width - AXIS_WIDTH - HALF_LABEL_WIDTH;
}

function tickLabel(atMs: number, stepMs: number): string {
  if (stepMs >= DAY_MS) return dayOfMonth.format(atMs);
  return timeOfDay(atMs).slice(0, stepMs < 60_000 ? 8 : 5);
}

function axesOf(axisLabel: PlotOptions["axisLabel"]): uPlot.Axis[] {
  const shared = { font: FONT, stroke: () => css("--soft"), ticks: { show: false } };
  const times: uPlot.Axis = {
    size: 22,
    space: 76,
    incrs: TICKS_MS,
    grid: { show: false },
    filter: (plot, ticks) => ticks.map((atMs) => (isLabelClipped(plot, atMs) ? null : atMs)),
    values: (_plot, ticks, _axis, _space, stepMs) =>
      ticks.map((atMs) => atMs && tickLabel(atMs, stepMs)),
  };
  const values: uPlot.Axis = {
    size: AXIS_WIDTH,
    space: 28,
    grid: { stroke: () => css("--rule"), width: 1 },
    values: (_plot, ticks) => ticks.map(axisLabel),
  };
  return [times, values].map((axis) => ({ ...shared, ...axis }));
}

/** Creates a chart that fills `box`. Hovering over one chart moves the cursor of all of them. */
export function createPlot(box: HTMLElement, options: PlotOptions): Plot {
  const { lines, axisLabel, minAxisTop, onHover } = options;
  const size = (): { width: number; height: number } => ({
    width: box.clientWidth,
    height: box.clientHeight,
  });
  let frame: Frame = { fromMs: 0, toMs: 1, maxAxisTop: Infinity };
  const top = (high: number): number =>
    Math.min(Math.max(high, minAxisTop) * 1.1, frame.maxAxisTop);
  const settings: uPlot.Options = {
    ...size(),
    ms: 1,
    padding: [8, 2, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { size: 6 }, sync: { key: "time" } },
    scales: {
      x: { range: () => [frame.fromMs, frame.toMs] },
      y: { range: (_plot, _low, high) => [0, top(high)] },
    },
    axes: axesOf(axisLabel),
    series: [{}, ...lines.map(seriesOf)],
    hooks: { setCursor: [({ cursor }) => onHover(cursor.idx ?? null)] },
  };
  const plot = new uPlot(settings, [[], ...lines.map(() => [])], box);
  const resizes = new ResizeObserver(() => plot.setSize(size()));
  resizes.observe(box);
  return {
    draw(timesMs, values, newFrame) {
      frame = newFrame;
      plot.setData([timesMs, ...values]);
    },
    destroy() {
      resizes.disconnect();
      plot.destroy();
    },
  };
}
