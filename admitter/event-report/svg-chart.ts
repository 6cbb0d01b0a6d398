// Draws a chart without a script. The lines stretch to any width, and the labels are HTML, so that
// they keep their size on a phone.
import { html } from "hono/html";
import type { Figures } from "../../contracts/messages/event-report.ts";
import type { ChartLine, ReportChart } from "../../contracts/wording/report-layout.ts";

export type Html = ReturnType<typeof html>;

const WIDTH = 1000;
const HEIGHT = 100;

/** The next round number, so that the labels at the top and the middle of the axis are short. */
function axisTop(highest: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(highest, 1)));
  const multiple = [2, 3, 4, 6, 8].find((each) => each * magnitude >= highest) ?? 10;
  return multiple * magnitude;
}

/** One path for each run of values. A run of one value is drawn as a dot by its round line cap. */
function pathsOf(values: (number | null)[], top: number, { color, variant }: ChartLine): Html[] {
  const runs: [x: string, y: string][][] = [];
  for (const [index, value] of values.entries()) {
    if (value === null) continue;
    if ((values[index - 1] ?? null) === null) runs.push([]);
    const x = (WIDTH * index) / Math.max(1, values.length - 1);
    const y = HEIGHT * (1 - Math.min(1, Math.max(0, value / top)));
    runs.at(-1)?.push([x.toFixed(1), y.toFixed(1)]);
  }
  return runs.map((run) => {
    const line = `M${run.join("L")}h0`;
    const area = `${line}V${HEIGHT}H${run[0]?.[0]}Z`;
    return html`${variant === "area" && html`<path class="fill ${color}" d="${area}" />`}
      <path class="line ${color} ${variant}" d="${line}" />`;
  });
}

export function svgChart(chart: ReportChart, steps: (Figures | null)[], times: string[]): Html {
  const { title, lines, axisLabel, maxAxisTop = Infinity } = chart;
  const values = lines.map(({ read }) => steps.map((step) => (step && read(step)) ?? null));
  const highest = Math.max(0, ...values.flat().map((value) => value ?? 0));
  const top = axisTop(Math.min(highest, maxAxisTop));
  return html`<figure>
    <figcaption>${title}</figcaption>
    <div class="values">
      ${[top, top / 2, 0].map((value) => html`<span>${axisLabel(value)}</span>`)}
    </div>
    <svg
      viewBox="0 0 ${WIDTH} ${HEIGHT}"
      preserveAspectRatio="none"
      role="img"
      aria-label="${title} over time"
    >
      <path class="line grid" d="M0,0H${WIDTH}M0,${HEIGHT / 2}H${WIDTH}M0,${HEIGHT}H${WIDTH}" />
      ${lines.map((line, index) => pathsOf(values[index] ?? [], top, line))}
    </svg>
    <div class="times">${times.map((time) => html`<span>${time}</span>`)}</div>
    <ul class="legend">
      ${lines.map(({ label, color, variant }) => html`<li class="${color} ${variant}">${label}</li>`)}
    </ul>
  </figure>`;
}
