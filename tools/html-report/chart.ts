// One line chart over time, as inline SVG.
import { html } from "hono/html";
import type { Markup } from "./document.ts";

export interface Chart {
  title: string;
  /** One value a second. The kind names a colour in the style sheet. */
  lines: { kind: "law" | "fixed" | "crowd"; values: number[] }[];
  /** The second of the first value. Default: 0. */
  firstSecond?: number;
  target?: number;
  /** Higher values are drawn at the top edge. */
  most?: number;
  /** Spans to shade, numbered from 1. */
  spans?: { fromSecond: number; toSecond: number }[];
  /** Takes a row of its own. */
  isWide?: boolean;
}

const HEIGHT = 200;
const MARGIN = { left: 52, right: 22, top: 16, bottom: 24 };

/** Round values from 0 to at least `highest`, about four of them. */
function ticksUpTo(highest: number): number[] {
  const rough = (highest || 1) / 4;
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * ([1, 2, 2.5, 5].find((factor) => factor * magnitude >= rough) ?? 10);
  return Array.from({ length: Math.max(1, Math.ceil(highest / step)) + 1 }, (_, at) => at * step);
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const tenths = (value: number): number => Math.round(value * 10) / 10;

export function chart(options: Chart): Markup {
  const { title, lines, target, most = Infinity, firstSecond = 0, spans = [], isWide } = options;
  const width = isWide ? 1160 : 560;
  const [right, bottom] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const seconds = Math.max(1, ...lines.map(({ values }) => values.length));
  const highest = Math.max(target ?? 0, ...lines.flatMap(({ values }) => values));
  const ticks = ticksUpTo(Math.min(highest, most));
  const top = ticks.at(-1) ?? 1;
  const lastSecond = firstSecond + seconds;
  const [unit, unitSeconds] = lastSecond < 240 ? ["s", 1] : ["min", 60];
  const times = ticksUpTo(lastSecond / unitSeconds).filter(
    (time) => time * unitSeconds >= firstSecond && time * unitSeconds <= lastSecond,
  );

  const xOf = (second: number): number =>
    tenths(MARGIN.left + ((right - MARGIN.left) * (second - firstSecond)) / seconds);
  const yOf = (value: number): number =>
    tenths(bottom - ((bottom - MARGIN.top) * Math.min(value, top)) / top);
  const horizontalLine = (kind: string, value: number): Markup =>
    html`<path class="${kind}" d="M${MARGIN.left} ${yOf(value)}H${right}" />`;
  const valueLabel = (value: number): Markup =>
    html`<text class="value" x="${MARGIN.left - 6}" y="${yOf(value) + 4}"
      >${compact.format(value)}</text
    >`;
  const timeLabel = (time: number): Markup =>
    html`<text x="${xOf(time * unitSeconds)}" y="${HEIGHT - 6}"
      >${compact.format(time)} ${unit}</text
    >`;
  const shade = (from: number, to: number, number: number): Markup =>
    html`<path class="span" d="M${from} ${MARGIN.top}H${to}V${bottom}H${from}Z" />
      <text x="${(from + to) / 2}" y="${MARGIN.top - 4}">${number}</text>`;
  const points = (values: number[]): string =>
    values.map((value, at) => `${xOf(firstSecond + at)},${yOf(value)}`).join(" ");

  return html`<figure class="${isWide ? "wide" : ""}">
    <figcaption>${title}</figcaption>
    <svg viewBox="0 0 ${width} ${HEIGHT}" role="img" aria-label="${title}">
      ${spans.map((it, index) => shade(xOf(it.fromSecond), xOf(it.toSecond), index + 1))}
      ${ticks.map((tick) => horizontalLine("grid", tick))} ${ticks.map(valueLabel)}
      ${times.map(timeLabel)}
      ${lines.map(({ kind, values }) => html`<polyline class="${kind}" points="${points(values)}" />`)}
      ${target === undefined ? "" : horizontalLine("target", target)}
    </svg>
  </figure>`;
}
