import { html } from "hono/html";
import { type Chart, chart } from "../html-report/chart.ts";
import { htmlDocument, type Markup, table } from "../html-report/document.ts";
import { CPU_LIMIT } from "../demo-shop/signal.ts";
import { SLOW_MS } from "../demo-shop/storefront.ts";
import type { GameDay } from "./game-day.ts";
import { isKept, type Verdict } from "./promises.ts";
import type { Sample } from "./samples.ts";
import { LATENCY_TARGET_MS } from "./site.ts";

function charts({ evidence, timeline }: GameDay): Chart[] {
  const samples = Array.from({ length: evidence.crowd.seconds }).flatMap(
    (_, second) => evidence.samples.find((sample) => sample.second > second) ?? [],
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

function verdictRows({ promise, checks }: Verdict): (string | Markup)[][] {
  return checks.map(({ words, holds }, index) => [
    index === 0 ? html`<b>${promise}</b>` : "",
    holds ? html`<b class="good">holds</b>` : html`<b class="bad">FAILS</b>`,
    words,
  ]);
}

export function gameDayReport(day: GameDay): Promise<string> {
  const { seed, timeline, verdicts, evidence, crashes } = day;
  const { arrived, purchases, seconds } = evidence.crowd;
  const events = timeline.map(({ name, fromSecond, toSecond }, index) => [
    String(index + 1),
    name,
    `${fromSecond} s`,
    `${toSecond} s`,
  ]);
  return htmlDocument(
    `Game day: ${verdicts.filter(isKept).length} of ${verdicts.length} promises kept`,
    html`<p>
        Seed ${seed}. In ${seconds} s, ${arrived.toLocaleString("en")} visitors arrived, at ten
        times the shop's capacity, and ${purchases.toLocaleString("en")} of them bought something.
      </p>
      ${crashes.map((crash) => html`<pre class="bad">${crash}</pre>`)}
      <h2>Promises</h2>
      ${table([["Promise", "Check", "What was seen"], ...verdicts.flatMap(verdictRows)])}
      <h2>Timeline</h2>
      <p>Each shaded span is one of the events below. A dashed line is a target.</p>
      <div class="charts">${charts(day).map(chart)}</div>
      <h2>Events</h2>
      ${table([["", "Event", "From", "Until"], ...events])}`,
  );
}

export function describeDay({ verdicts, crashes }: GameDay): string {
  const lines = verdicts.flatMap(({ promise, checks }) => [
    promise,
    ...checks.map(({ words, holds }) => `  ${holds ? "ok  " : "FAIL"}  ${words}`),
  ]);
  return [...lines, ...crashes.map((crash) => `FAIL  ${crash}`)].join("\n");
}
