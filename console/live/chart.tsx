import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { compact, timeOfDay, UNKNOWN } from "../text/format.ts";
import { createPlot, type Line, type Plot } from "../ui/plot.ts";
import type { Timeline } from "./timeline.ts";

export interface Series<Point> extends Line {
  label: string;
  read: (point: Point) => number | null | undefined;
}

interface ChartProps<Point> {
  timeline: Timeline<Point>;
  series: Series<Point>[];
  format: (value: number) => string;
  axisLabel?: (value: number) => string;
  minAxisTop?: number;
  maxAxisTop?: number;
  showTime?: (atMs: number) => string;
}

/** The styles of the lines and of the axis are read only on the first render. */
export function Chart<Point extends { atMs: number }>(props: ChartProps<Point>): VNode {
  const {
    timeline,
    series,
    format,
    axisLabel = compact,
    minAxisTop = 4,
    maxAxisTop = Infinity,
    showTime = timeOfDay,
  } = props;
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<Plot>(null);
  const [hoveredIndex, setHoveredIndex] = useState<number | null>(null);

  useLayoutEffect(() => {
    if (box.current === null) return undefined;
    const made = createPlot(box.current, {
      lines: series,
      axisLabel,
      minAxisTop,
      onHover: setHoveredIndex,
    });
    plot.current = made;
    return () => made.destroy();
  }, []);

  useLayoutEffect(() => {
    const { timesMs, points, fromMs, toMs } = timeline;
    const values = series.map(({ read }) => points.map((point) => (point && read(point)) ?? null));
    plot.current?.draw(timesMs, values, { fromMs, toMs, maxAxisTop });
  }, [timeline]);

  const point = hoveredIndex === null ? null : timeline.points[hoveredIndex];
  const shown = (value: number | null | undefined): string =>
    typeof value === "number" ? format(value) : UNKNOWN;
  const labels = series.map(({ label }) => label).join(", ");
  return (
    <div class="chart">
      <div class="plot" ref={box} role="img" aria-label={`Chart over time: ${labels}`} />
      <ul class="legend">
        {series.map(({ label, color, variant = "", read }) => (
          <li key={label} class={`${color} ${variant}`}>
            {label} {point && <b>{shown(read(point))}</b>}
          </li>
        ))}
      </ul>
      {point && <time>{showTime(point.atMs)}</time>}
    </div>
  );
}
