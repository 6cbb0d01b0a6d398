import { html } from "hono/html";
import { describeSummary } from "../../rehearsal/report.ts";
import { chart } from "../../html-report/chart.ts";
import { htmlDocument, type Markup, table } from "../../html-report/document.ts";
import { formatTable } from "../../../service/terminal-table.ts";
import type { Growth } from "./growth.ts";
import type { Soak } from "./soak.ts";

const CAPTION = "From the middle third of the run to the last";

function rowsOf(growth: Growth[]): string[][] {
  const rows = growth.map(({ name, middle, last, isStable }) => [
    name,
    `${middle.megabytes} → ${last.megabytes}`,
    `${middle.files} → ${last.files}`,
    `${middle.fewestFiles} → ${last.fewestFiles}`,
    isStable ? "level" : "GROWS",
  ]);
  return [["Process", "Median memory, MB", "Median open files", "Fewest open files", ""], ...rows];
}

function chartsOf({ name, samples }: Growth): Markup[] {
  const of = (what: string, values: number[]): Markup =>
    chart({ title: `${name}: ${what}`, lines: [{ kind: "law", values }] });
  const megabytes = samples.map((it) => it.megabytes);
  const files = samples.map((it) => it.files);
  return [of("memory, MB", megabytes), of("open files", files)];
}

export function soakReport({ load, growth, failures }: Soak): Promise<string> {
  return htmlDocument(
    failures.length === 0 ? "Soak: every process is level" : "Soak: failed",
    html`<p>
        In ${load.seconds} s, ${load.purchases} of ${load.arrived} visitors bought something.
      </p>
      ${failures.map((failure) => html`<p class="bad">${failure}</p>`)}
      <h2>${CAPTION}</h2>
      ${table(rowsOf(growth))}
      <h2>Second by second</h2>
      <div class="charts">${growth.flatMap(chartsOf)}</div>`,
  );
}

export function describeSoak({ load, growth, failures }: Soak): string {
  const levels = `${CAPTION}:\n${formatTable(rowsOf(growth))}`;
  return [describeSummary(load), levels, ...failures].join("\n\n");
}
