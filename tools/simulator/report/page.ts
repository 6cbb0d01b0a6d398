import { html } from "hono/html";
import { type Chart, chart } from "../../html-report/chart.ts";
import { htmlDocument, table } from "../../html-report/document.ts";
import { median } from "../../shared/statistics.ts";
import type { Second } from "../model/run.ts";
import type { Simulation } from "../simulate.ts";
import { CALM_SECONDS } from "../site.ts";
import { comparison } from "./figures.ts";
import { limitingCauses } from "./reasons.ts";

function charts({ law, fixed, limits }: Simulation): Chart[] {
  const both = (value: (second: Second) => number): Chart["lines"] => [
    { kind: "fixed", values: fixed.run.map(value) },
    { kind: "law", values: law.run.map(value) },
  ];
  const usualP99Ms = median(fixed.run.map((second) => second.p99Ms));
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
      ...(limits.latencyP99Ms !== null && { target: limits.latencyP99Ms }),
      most: 2.5 * (limits.latencyP99Ms ?? usualP99Ms),
    },
    {
      title: "CPU, %",
      lines: both((second) => 100 * second.cpu),
      ...(limits.cpu !== null && { target: 100 * limits.cpu }),
    },
  ];
}

export function page(name: string, simulation: Simulation): Promise<string> {
  const { about, seed, site, notes, law } = simulation;
  const reasons = limitingCauses(law.run).map(({ cause, seconds, firstAtSecond, reason }) => [
    cause,
    `${seconds} s`,
    `at ${firstAtSecond} s: ${reason}`,
  ]);
  const drawn = charts(simulation).map((it) => chart({ ...it, firstSecond: -CALM_SECONDS }));
  return htmlDocument(
    `Simulation: ${name}`,
    html`<p>
        ${about}. The backend takes ${Math.round(site.capacity).toLocaleString("en")} pages a
        second. Seed ${seed}. The control law is the real one; the site is a model.
      </p>
      ${notes.map((note) => html`<p>${note}</p>`)}
      <h2>Against the best fixed rate in hindsight</h2>
      ${table(comparison(simulation))}
      <p>
        The fixed rate is the highest that holds the targets on this site with no stalls and with
        whatever changes held at its mean. What it completes there counts as 100% of purchases. Here
        it meets the same trouble as Surgegate, with no brake.
      </p>
      <h2>The surge</h2>
      <p class="legend">
        <b class="law">━ Surgegate</b> <b class="fixed">━ fixed rate</b>
        <b class="target">╌ target</b>
      </p>
      <div class="charts">${drawn}</div>
      <h2>What held the rate</h2>
      ${table([["Cause", "For", "First reason given"], ...reasons])}`,
  );
}
