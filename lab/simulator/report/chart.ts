// One line chart, as inline SVG.
import { html } from "hono/html";
import { rounded } from "../../../admitter/index.ts";
import { CALM_SECONDS, SURGE_SECONDS } from "../site.ts";

export type Markup = ReturnType<typeof html>;

export interface Chart {
  title: string;
  /** One value a second, from the start of the calm. The kind names a colour in the style sheet. */
  lines: { kind: "law" | "fixed" | "crowd"; values: number[] }[];
  target?: number;
  /** Higher values are drawn at the top edge. */
  most?: number;
}

const WIDTH = 560;
const HEIGHT = 200;
const PLOT = { left: 52, right: WIDTH - 22, top: 10, bottom: HEIGHT - 24 };
const SECONDS_PER_TICK = 300;

const xOf = (second: number): number =>
  PLOT.left + ((PLOT.right - PLOT.left) * (second + CALM_SECONDS)) / (CALM_SECONDS + SURGE_SECONDS);

/** Round values from 0 to at least `highest`, about four of them. */
function ticksUpTo(highest: number): number[] {
  const rough = (highest || 1) / 4;
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * ([1, 2, 2.5, 5].find((factor) => factor * magnitude >= rough) ?? 10);
  return Array.from({ length: Math.max(1, Math.ceil(highest / step)) + 1 }, (_, at) => at * step);
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

function timeAxis(): Markup[] {
  return Array.from({ length: SURGE_SECONDS / SECONDS_PER_TICK + 1 }, (_, tick) => {
    const second = tick * SECONDS_PER_TICK;
    return html`<text x="${xOf(second)}" y="${HEIGHT - 6}">${second / 60} min</text>`;
  });
}

export function chart({ title, lines, target, most = Infinity }: Chart): Markup {
  const highest = Math.max(target ?? 0, ...lines.flatMap(({ values }) => values));
  const ticks = ticksUpTo(Math.min(highest, most));
  const top = ticks.at(-1) ?? 1;
  const yOf = (value: number): number =>
    rounded(PLOT.bottom - ((PLOT.bottom - PLOT.top) * Math.min(value, top)) / top);
  const level = (kind: string, value: number): Markup =>
    html`<path class="${kind}" d="M${PLOT.left} ${yOf(value)}H${PLOT.right}" />`;
  const points = (values: number[]): string =>
    values.map((value, at) => `${xOf(at - CALM_SECONDS).toFixed(1)},${yOf(value)}`).join(" ");

  return html`<figure>
    <figcaption>${title}</figcaption>
    <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${title}">
      ${ticks.map((tick) => level("grid", tick))}
      ${ticks.map(
        (tick) =>
          html`<text class="value" x="${PLOT.left - 6}" y="${yOf(tick) + 4}">
            ${compact.format(tick)}
          </text>`,
      )}
      ${timeAxis()}
      ${lines.map(({ kind, values }) => html`<polyline class="${kind}" points="${points(values)}" />`)}
      ${target === undefined ? "" : level("target", target)}
    </svg>
  </figure>`;
}
