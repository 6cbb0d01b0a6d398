const PLACEHOLDER = /\{\{\s*(\w+)\s*\}\}/g;
const NAMES = ["language", "direction", "title", "styles", "logo", "line"] as const;

/** HTML for each placeholder. */
export type Parts = Record<(typeof NAMES)[number], string>;

const VIEWPORT = '<meta name="viewport" content="width=device-width,initial-scale=1">';

const HEAD =
  `<!doctype html><html lang="{{language}}" dir="{{direction}}"><head><meta charset="utf-8">${VIEWPORT}` +
  '<meta name="robots" content="noindex"><link rel="icon" href="data:,">' +
  "<title>{{title}}</title>{{styles}}";

export const DEFAULT_TEMPLATE = `${HEAD}</head><body class="sg-page"><header>{{logo}}<p>{{title}}</p></header><main>{{line}}</main></body></html>`;

/** The frame lies inside the page's own card, so it draws none. */
const FRAME_STYLES =
  "<style>.sg-frame,.sg-frame #surgegate{margin:0;padding:0;border:0;box-shadow:none}</style>";

export const FRAME_TEMPLATE = `${HEAD}${FRAME_STYLES}</head><body class="sg-frame">{{line}}</body></html>`;

/** Our styles fit a phone only under a viewport tag, so a template that uses them is given one. */
export function withViewport(html: string): string {
  if (/<meta[^>]+name=["']?viewport/i.test(html)) return html;
  return html.replace(/\{\{\s*styles\s*\}\}/, `${VIEWPORT}$&`);
}

/** All that is wrong with an operator's template. */
export function templateProblems(html: string): string[] {
  const used = [...html.matchAll(PLACEHOLDER)].map(([, name]) => name);
  const unknown = [...new Set(used)].filter((name) => !NAMES.some((known) => known === name));
  const problems = unknown.map((name) => `{{${name}}} is unknown (use ${NAMES.join(", ")})`);
  if (used.filter((name) => name === "line").length !== 1) {
    problems.push("write {{line}} once, where the visitor's place should appear");
  }
  return problems;
}

/** One pass, so that braces in a notice or a URL are never taken for a placeholder. */
export function fillTemplate(html: string, parts: Parts): string {
  return html.replace(PLACEHOLDER, (_, name: keyof Parts) => parts[name]);
}
