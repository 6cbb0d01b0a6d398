// The report as one HTML file. It has no script and loads nothing, so it can be mailed and printed.
import { html, raw } from "hono/html";
import type { EventReport } from "../../contracts/messages/event-report.ts";
import {
  evenSteps,
  periodCaption,
  type ReportSection,
  type ReportTable,
  timeFormat,
} from "../../contracts/wording/report-layout.ts";
import { sectionsOf } from "../../contracts/wording/report-sections.ts";
import { STYLE } from "./style.ts";
import { type Html, svgChart } from "./svg-chart.ts";

export const REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'";

function tableOf({ title, columns, rows }: ReportTable): Html {
  const cellsOf = (row: string[]): Html[] =>
    columns.map(
      ({ title: name, kind }, index) =>
        html`<td class="${kind}" data-title="${name}">${row[index]}</td>`,
    );
  return html`<table>
    <caption>
      ${title}
    </caption>
    <thead>
      <tr>
        ${columns.map(({ title: name, kind }) => html`<th scope="col" class="${kind}">${name}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (row) =>
          html`<tr>
            ${cellsOf(row)}
          </tr>`,
      )}
    </tbody>
  </table>`;
}

export async function reportHtml(report: EventReport, timeZone: string): Promise<string> {
  const steps = evenSteps(report);
  const firstMs = report.steps[0]?.atMs ?? 0;
  const spanMs = (steps.length - 1) * report.stepSeconds * 1000;
  const showTime = timeFormat(report, timeZone);
  const times = [0, 0.5, 1].map((share) => showTime(firstMs + share * spanMs));
  const caption = periodCaption(report, timeZone);

  const sectionOf = ({ title, facts, charts, tables }: ReportSection): Html =>
    html`<section>
      <h2>${title}</h2>
      <dl>
        ${Object.entries(facts).map(
          ([name, value]) =>
            html`<div>
              <dt>${name}</dt>
              <dd>${value}</dd>
            </div>`,
        )}
      </dl>
      <div class="charts">${charts.map((chart) => svgChart(chart, steps, times))}</div>
      ${tables.map(tableOf)}
    </section>`;
  const page = await html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="content-security-policy" content="${REPORT_POLICY}" />
        <title>Event report · Surgegate</title>
        <style>
          ${raw(STYLE)}
        </style>
      </head>
      <body>
        <main>
          <h1>Event report</h1>
          <p>${caption}</p>
          ${sectionsOf(report, timeZone).map(sectionOf)}
        </main>
      </body>
    </html>`;
  return page.toString();
}
