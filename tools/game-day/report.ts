import { html } from "hono/html";
import { type Chart, chart } from "../html-report/chart.ts";
import { htmlDocument, type Markup, table } from "../html-report/document.ts";
import { CPU_LIMIT } from "../demo-shop/signal.ts";
import { SLOW_MS } from "../demo-shop/storefront.ts";
import type { GameDay } from "./game-day.ts";
import { count, isKept, type PromiseResult } from "./promises.ts";
import type { Sample } from "./samples.ts";
import { LATENCY_TARGET_MS } from "./site.ts";

function charts({ observations, timeline }: GameDay): Chart[] {
  const samples = Array.from({ length: observations.load.seconds }).flatMap(
    (_, second) => observations.samples.find((sample) => sample.second > second) ?? [],
  );
  const of = (title: string, value: (sample: Sample) => number, target?: number): Chart => ({
    title,
    lines: [{ kind: "law", values: samples.map(value) }],
    spans: timeline.filter((span) => span.fromSecond < samples.length),
    isWide: true,
    target,
    most: target && 2 * target,
  });
  return [
    of("Visitors admitted a second", (sample) => sample.admitted),
    of("The shop's CPU, %", (sample) => 100 * sample.cpu, 100 * CPU_LIMIT),
    of("P99 that clients saw, ms", (sample) => sample.latencyP99Ms, LATENCY_TARGET_MS),
    of(`Requests on which the shop took over ${SLOW_MS} ms`, (sample) => sample.slowAnswers),
    of("Purchases a second", (sample) => sample.purchases),
    of("Core payments failed", (sample) => sample.coreFailed),
  ];
}

function promiseRows({ promise, checks }: PromiseResult): (string | Markup)[][] {
  return checks.map(({ description, passed }, index) => [
    index === 0 ? html`<b>${promise}</b>` : "",
    passed ? html`<b class="good">holds</b>` : html`<b class="bad">FAILS</b>`,
    description,
  ]);
}

export function dayReport(
  day: GameDay<unknown>,
  summary: string,
  dayCharts: Chart[],
): Promise<string> {
  const { seed, timeline, promises, crashes } = day;
  const events = timeline.map(({ name, fromSecond, toSecond }, index) => [
    String(index + 1),
    name,
    `${fromSecond} s`,
    `${toSecond} s`,
  ]);
  return htmlDocument(
    `Game day: ${promises.filter(isKept).length} of ${promises.length} promises kept`,
    html`<p>Seed ${seed}. ${summary}</p>
      ${crashes.map((crash) => html`<pre class="bad">${crash}</pre>`)}
      <h2>Promises</h2>
      ${table([["Promise", "Check", "What was seen"], ...promises.flatMap(promiseRows)])}
      <h2>Timeline</h2>
      <p>Each shaded span is one of the events below. A dashed line is a target.</p>
      <div class="charts">${dayCharts.map(chart)}</div>
      <h2>Events</h2>
      ${table([["", "Event", "From", "Until"], ...events])}`,
  );
}

export function gameDayReport(day: GameDay): Promise<string> {
  const { arrived, purchases, seconds } = day.observations.load;
  const summary =
    `In ${seconds} s, ${count(arrived)} visitors arrived, at ten times the shop's capacity, ` +
    `and ${count(purchases)} of them bought something.`;
  return dayReport(day, summary, charts(day));
}

export function describeDay({ promises, crashes }: GameDay<unknown>): string {
  const lines = promises.flatMap(({ promise, checks }) => [
    promise,
    ...checks.map(({ description, passed }) => `  ${passed ? "ok  " : "FAIL"}  ${description}`),
  ]);
  return [...lines, ...crashes.map((crash) => `FAIL  ${crash}`)].join("\n");
}
