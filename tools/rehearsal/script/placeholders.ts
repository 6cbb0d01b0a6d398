// Placeholders such as {{csrf}} in a step. A backslash before one makes it plain text.

const PLACEHOLDER = /(\\?)\{\{\s*([\w.-]+)\s*\}\}/g;
const ONLY_A_PLACEHOLDER = /^\{\{\s*([\w.-]+)\s*\}\}$/;

export const BUILT_IN_NAMES = ["visitor", "uuid", "origin"];
export const ENVIRONMENT_PREFIX = "env.";

export type Value = string | number | bigint | boolean;
export type ValueOf = (name: string) => Value;

export function placeholderNames(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].flatMap(([, escape, name = ""]) => (escape ? [] : [name]));
}

export function escapePlaceholders(text: string): string {
  return text.replace(/\{\{\s*[\w.-]+\s*\}\}/g, "\\$&");
}

export function fillText(text: string, valueOf: ValueOf): string {
  return text.replace(PLACEHOLDER, (whole, escape: string, name: string) =>
    escape ? whole.slice(1) : String(valueOf(name)),
  );
}

/** Values are percent-encoded, except one at the very start, which stands for a whole address. */
export function fillPath(path: string, valueOf: ValueOf): string {
  const [start = ""] = /^\{\{.*?\}\}/.exec(path) ?? [];
  const encoded: ValueOf = (name) => encodeURIComponent(String(valueOf(name)).toWellFormed());
  return fillText(start, valueOf) + fillText(path.slice(start.length), encoded);
}

/** A placeholder that is the whole text keeps its value's type, so that a saved number stays one. */
export function fillJsonText(text: string, valueOf: ValueOf): Value {
  const name = ONLY_A_PLACEHOLDER.exec(text)?.[1];
  return name === undefined ? fillText(text, valueOf) : valueOf(name);
}
