// A simulation as one HTML file, with no script and nothing to fetch.
import { html, raw } from "hono/html";
import type { Second } from "../model/run.ts";
import type { Simulation } from "../simulate.ts";
import { type Chart, chart, type Markup } from "./chart.ts";
import { comparison } from "./figures.ts";
import { whatHeldTheRate } from "./reasons.ts";

const STYLE = `
  :root { color-scheme: light dark; --law: light-dark(#0b5fc4, #6db1ff);
    --fixed: light-dark(#c26a00, #f0a94a); --target: light-dark(#c4202c, #ff8189);
    --quiet: light-dark(#59616c, #a4adb8); --rule: light-dark(#dfe3e8, #343a42) }
  body { font: 15px/1.5 system-ui, sans-serif; max-width: 1180px; margin: 0 auto; padding: 24px }
  h1 { margin: 0; font-size: 26px } h2 { font-size: 18px; margin: 32px 0 8px }
  p { color: var(--quiet); margin: 6px 0; max-width: 80ch }
  table { border-collapse: collapse; font-variant-numeric: tabular-nums }
  th, td { padding: 4px 24px 4px 0; border-bottom: 1px solid var(--rule); text-align: left }
  tbody th { font-weight: 400 }
  .charts { display: grid; gap: 16px 28px; grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr)) }
  figure { margin: 0 } figcaption { font-weight: 600 } svg { width: 100% }
  text { font-size: 12px; fill: var(--quiet); text-anchor: middle } text.value { text-anchor: end }
  polyline, path { fill: none; stroke: currentColor; stroke-width: 1.3; stroke-linejoin: round }
  .law { color: var(--law) } .fixed { color: var(--fixed) } .crowd { color: var(--quiet) }
  .target { color: var(--target); stroke-dasharray: 5 4 } .grid { color: var(--rule) }
  .legend b { margin-right: 18px; white-space: nowrap }
`;

function charts({ law, fixed, limits }: Simulation): Chart[] {
  const both = (value: (second: Second) => number): Chart["lines"] => [
    { kind: "fixed", values: fixed.run.map(value) },
    { kind: "law", values: law.run.map(value) },
  ];
  const arrivals = law.run.map((second) => second.arrivals);
  return [
    { title: "Arrivals a second", lines: [{ kind: "crowd", values: arrivals }] },
    { title: "People in line", lines: both((second) => second.waiting) },
    { title: "Visitors admitted a second", lines: both((second) => second.issued) },
    {
      title: "Requests shed or timed out, a second",
      lines: both(({ lost }) => lost.checkout + lost.browse),
    },
    {
      title: "P99 latency, ms (higher peaks are cut off)",
      lines: both((second) => second.p99Ms),
      target: limits.latencyP99Ms,
      most: 2.5 * limits.latencyP99Ms,
    },
    {
      title: "CPU, %",
      lines: both((second) => 100 * second.cpu),
      ...(limits.cpu !== null && { target: 100 * limits.cpu }),
    },
  ];
}

function table([header = [], ...rows]: string[][]): Markup {
  const heading = (text: string): Markup =>
    text === "" ? html`<td></td>` : html`<th>${text}</th>`;
  const row = ([first, ...others]: string[]): Markup =>
    html`<tr>
      <th>${first}</th>
      ${others.map((cell) => html`<td>${cell}</td>`)}
    </tr>`;
  return html`<table>
    <thead>
      <tr>
        ${header.map(heading)}
      </tr>
    </thead>
    <tbody>
      ${rows.map(row)}
    </tbody>
  </table>`;
}

export async function page(name: string, simulation: Simulation): Promise<string> {
  const { about, seed, site, notes, law } = simulation;
  const reasons = whatHeldTheRate(law.run).map(({ cause, seconds, firstAtSecond, reason }) => [
    cause,
    `${seconds} s`,
    `at ${firstAtSecond} s: ${reason}`,
  ]);
  const markup = await html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>Surgegate simulation: ${name}</title>
        <style>
          ${raw(STYLE)}
        </style>
      </head>
      <body>
        <main>
          <h1>Simulation: ${name}</h1>
          <p>
            ${about}. The backend takes ${Math.round(site.capacity).toLocaleString("en")} pages a
            second. Seed ${seed}. The control law is the real one; the site is a model.
          </p>
          ${notes.map((note) => html`<p>${note}</p>`)}
          <h2>Against the best fixed rate in hindsight</h2>
          ${table(comparison(simulation))}
          <p>
            The fixed rate is the highest that holds the targets on this site with no stalls and
            with whatever changes held at its mean. What it completes there counts as 100% of
            purchases. Here it meets the same trouble as Surgegate, with no brake.
          </p>
          <h2>The surge</h2>
          <p class="legend">
            <b class="law">━ Surgegate</b> <b class="fixed">━ fixed rate</b>
            <b class="target">╌ target</b>
          </p>
          <div class="charts">${charts(simulation).map(chart)}</div>
          <h2>What held the rate</h2>
          ${table([["Cause", "For", "First reason given"], ...reasons])}
        </main>
      </body>
    </html>`;
  return markup.toString();
}
