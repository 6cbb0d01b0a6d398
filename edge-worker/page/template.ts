const PLACEHOLDER = /\{\{\s*(\w+)\s*\}\}/g;
const NAMES = ["language", "title", "styles", "logo", "line"] as const;

/** HTML for each placeholder. */
export type Parts = Record<(typeof NAMES)[number], string>;

export const DEFAULT_TEMPLATE =
  '<!doctype html><html lang="{{language}}"><head><meta charset="utf-8">' +
  '<meta name="viewport" content="width=device-width,initial-scale=1">' +
  '<meta name="robots" content="noindex"><link rel="icon" href="data:,">' +
  "<title>{{title}}</title>{{styles}}</head>" +
  '<body class="sg-page"><header>{{logo}}<p>{{title}}</p></header><main>{{line}}</main></body></html>';

/** What is wrong with an operator's template, if anything. */
export function templateProblem(html: string): string | undefined {
  const used = [...html.matchAll(PLACEHOLDER)].map(([, name]) => name);
  const unknown = used.find((name) => !NAMES.some((known) => known === name));
  if (unknown !== undefined) return `{{${unknown}}} is unknown; use ${NAMES.join(", ")}`;
  const hasOneLine = used.filter((name) => name === "line").length === 1;
  return hasOneLine ? undefined : "write {{line}} once, where the visitor's place should appear";
}

/** One pass, so that braces in a notice or a URL are never taken for a placeholder. */
export function fillTemplate(html: string, parts: Parts): string {
  return html.replace(PLACEHOLDER, (_, name: keyof Parts) => parts[name]);
}
