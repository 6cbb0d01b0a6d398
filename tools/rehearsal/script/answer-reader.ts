// Finds the values that a step saves in its answer.
import { unescape } from "node:querystring";
import { type HTMLElement, parse as parseHtml } from "node-html-parser";
import type { SiteResponse } from "../site-client.ts";
import { parseJson } from "./json.ts";
import type { Value } from "./placeholders.ts";
import type { Source } from "./schema.ts";

export interface FinalAnswer extends Pick<SiteResponse, "text" | "headers"> {
  /** The address that gave the answer, after any redirects. */
  url: URL;
  cookies: () => { key: string; value: string }[];
}

function firstMatch(pattern: string, text: string): string | undefined {
  const match = new RegExp(pattern).exec(text);
  return match?.[1] ?? match?.[0];
}

function jsonValueAt(json: unknown, path: string): Value | undefined {
  let value = json;
  for (const key of path.match(/[^.[\]]+/g) ?? []) {
    const isThere = typeof value === "object" && value !== null && Object.hasOwn(value, key);
    value = isThere ? (value as Record<string, unknown>)[key] : undefined;
  }
  return typeof value === "object" ? undefined : (value as Value | undefined);
}

export class AnswerReader {
  readonly #answer: FinalAnswer;
  #html: HTMLElement | undefined;

  constructor(answer: FinalAnswer) {
    this.#answer = answer;
  }

  /** The body is parsed only for a step that needs it, and only once. */
  get html(): HTMLElement {
    return (this.#html ??= parseHtml(this.#answer.text));
  }

  read(source: Source): Value | undefined {
    const { text, headers, url, cookies } = this.#answer;
    if (source.input !== undefined) return this.#input(source.input, source.form);
    if (source.css !== undefined) return this.#element(source.css, source.attribute);
    if (source.header !== undefined) return headers[source.header.toLowerCase()]?.toString();
    if (source.json !== undefined) return jsonValueAt(parseJson(text), source.json);
    if (source.pattern !== undefined) return firstMatch(source.pattern, text);
    if (source.url !== undefined) return firstMatch(source.url, url.pathname + url.search);
    const cookie = cookies().find(({ key }) => key === source.cookie);
    // Scripts in a page decode a cookie before they copy it into a header.
    return cookie && unescape(cookie.value);
  }

  /** Rails gives each form of a page its own token, so the form that posts to `action` comes first. */
  #input(name: string, action: string | undefined): string | undefined {
    const inputs = this.html
      .querySelectorAll("input")
      .filter((it) => it.getAttribute("name") === name);
    const postsTo = (input: HTMLElement): string | undefined =>
      URL.parse(input.closest("form")?.getAttribute("action") ?? "", this.#answer.url.href)
        ?.pathname;
    const input = inputs.find((it) => postsTo(it) === action) ?? inputs[0];
    return input && (input.getAttribute("value") ?? "");
  }

  #element(css: string, attribute: string | undefined): string | undefined {
    const element = this.html.querySelector(css);
    return attribute === undefined ? element?.text.trim() : element?.getAttribute(attribute);
  }
}
