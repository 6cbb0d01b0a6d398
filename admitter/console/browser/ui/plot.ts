// All that we know of uPlot.
import uPlot from "uplot";
import { timeOfDay } from "../text/format.ts";

export interface Line {
  /** Names the CSS variable `--line-COLOR`. */
  color: "blue" | "green" | "amber" | "violet" | "red" | "grey";
  look?: "area" | "dashed";
}

export interface PlotOptions {
  lines: Line[];
  axisLabel: (value: number) => string;
  /** The axis reaches at least this, so that an idle chart has a sensible scale. */
  leastTop: number;
  /** Hears which point the pointer is on. */
  onPoint: (index: number | null) => void;
}

export interface Plot {
  draw(timesMs: number[], values: (number | null)[][], fromMs: number, toMs: number): void;
  destroy(): void;
}

const FONT = "11px Inter, system-ui, sans-serif";
const TICKS_MS = [15, 30, 60, 120, 300, 600, 900].map((seconds) => seconds * 1000);

/** Read at each drawing, so that the canvas follows a change between light and dark. */
const css = (name: string): string => getComputedStyle(document.body).getPropertyValue(name);

function seriesOf({ color, look }: Line): uPlot.Series {
  const stroke = (): string => css(`--line-${color}`);
  return {
    stroke,
    width: look === "dashed" ? 1.25 : 1.75,
    points: { show: false },
    ...(look === "dashed" && { dash: [5, 4].map((length) => length * devicePixelRatio) }),
    ...(look === "area" && { fill: () => `${stroke()}22` }),
  };
}

function axesOf(axisLabel: PlotOptions["axisLabel"]): uPlot.Axis[] {
  const shared = { font: FONT, stroke: () => css("--soft"), ticks: { show: false } };
  const times: uPlot.Axis = {
    size: 22,
    space: 76,
    incrs: TICKS_MS,
    grid: { show: false },
    values: (_plot, ticks, _axis, _space, stepMs) =>
      ticks.map((atMs) => timeOfDay(atMs).slice(0, stepMs < 60_000 ? 8 : 5)),
  };
  const values: uPlot.Axis = {
    size: 48,
    space: 28,
    grid: { stroke: () => css("--rule"), width: 1 },
    values: (_plot, ticks) => ticks.map(axisLabel),
  };
  return [times, values].map((axis) => ({ ...shared, ...axis }));
}

/** A chart that fills `box`. The pointer's time is shared by all charts. */
export function createPlot(box: HTMLElement, options: PlotOptions): Plot {
  const { lines, axisLabel, leastTop, onPoint } = options;
  const size = (): { width: number; height: number } => ({
    width: box.clientWidth,
    height: box.clientHeight,
  });
  let timeRange: [number, number] = [0, 1];
  const settings: uPlot.Options = {
    ...size(),
    ms: 1,
    padding: [8, 4, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { size: 6 }, sync: { key: "time" } },
    scales: {
      x: { range: () => timeRange },
      y: { range: (_plot, _low, high) => [0, Math.max(high, leastTop) * 1.1] },
    },
    axes: axesOf(axisLabel),
    series: [{}, ...lines.map(seriesOf)],
    hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx ?? null)] },
  };
  const plot = new uPlot(settings, [[], ...lines.map(() => [])], box);
  const resizes = new ResizeObserver(() => plot.setSize(size()));
  resizes.observe(box);
  return {
    draw(timesMs, values, fromMs, toMs) {
      timeRange = [fromMs, toMs];
      plot.setData([timesMs, ...values]);
    },
    destroy() {
      resizes.disconnect();
      plot.destroy();
    },
  };
}
