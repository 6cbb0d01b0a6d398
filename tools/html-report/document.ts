// A report as one HTML file, with no script and nothing to fetch.
import { html, raw } from "hono/html";

export type Markup = ReturnType<typeof html>;

const STYLE = `
  :root {
    color-scheme: light dark;
    --law: light-dark(#0b5fc4, #6db1ff);
    --fixed: light-dark(#c26a00, #f0a94a);
    --bad: light-dark(#c4202c, #ff8189);
    --good: light-dark(#16753b, #63d68e);
    --quiet: light-dark(#59616c, #a4adb8);
    --rule: light-dark(#dfe3e8, #343a42);
  }
  body { font: 15px/1.5 system-ui, sans-serif; max-width: 1180px; margin: 0 auto; padding: 24px }
  h1 { margin: 0; font-size: 26px }
  h2 { font-size: 18px; margin: 32px 0 8px }
  p { color: var(--quiet); margin: 6px 0; max-width: 80ch }
  table { border-collapse: collapse; font-variant-numeric: tabular-nums }
  th, td { padding: 4px 24px 4px 0; border-bottom: 1px solid var(--rule); text-align: left }
  td { white-space: pre-line }
  th, td { vertical-align: top }
  tbody th { font-weight: 400 }
  @media (min-width: 900px) { tbody th { white-space: nowrap } }
  .charts { display: grid; gap: 16px 28px }
  .charts { grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr)) }
  figure { margin: 0 }
  figure.wide { grid-column: 1 / -1 }
  figcaption { font-weight: 600 }
  svg { width: 100% }
  text { font-size: 12px; fill: var(--quiet); text-anchor: middle }
  text.value { text-anchor: end }
  polyline, path { fill: none; stroke: currentColor; stroke-width: 1.3; stroke-linejoin: round }
  .law { color: var(--law) }
  .fixed { color: var(--fixed) }
  .crowd { color: var(--quiet) }
  .target { color: var(--bad); stroke-dasharray: 5 4 }
  .grid { color: var(--rule) }
  .span { fill: var(--fixed); fill-opacity: 0.14; stroke: none }
  .good { color: var(--good) }
  .bad { color: var(--bad) }
  .legend b { margin-right: 18px; white-space: nowrap }
`;

type Cell = string | Markup;

/** The first row and the first column are headings. */
export function table([header = [], ...rows]: Cell[][]): Markup {
  const heading = (text: Cell): Markup => (text === "" ? html`<td></td>` : html`<th>${text}</th>`);
  const row = ([first, ...others]: Cell[]): Markup =>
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

export async function htmlDocument(title: string, content: Markup): Promise<string> {
  const markup = await html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · Surgegate</title>
        <style>
          ${raw(STYLE)}
        </style>
      </head>
      <body>
        <main>
          <h1>${title}</h1>
          ${content}
        </main>
      </body>
    </html>`;
  return markup.toString();
}
