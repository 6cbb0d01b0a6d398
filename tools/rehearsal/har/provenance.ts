// Works out which earlier answer a recorded request got a value from, so that a visitor can take
// a fresh one from the same place.
import { unescape } from "node:querystring";
import { Cookie } from "tough-cookie";
import { AnswerReader } from "../script/answer-reader.ts";
import { leavesOf, parseJson } from "../script/json.ts";
import { isRedirect } from "../script/request.ts";
import type { Source } from "../script/schema.ts";
import { type Entry, headerOf, responseText, responseType } from "./entries.ts";
import type { Exchange } from "./exchanges.ts";
import { isCsrfName, isSecret, isSecretSegment } from "./sensitive.ts";

export interface Provenance {
  stepIndex: number;
  source: Source;
}

/** Where each framework keeps the token that it wants back in this header. */
const FRAMEWORK_CSRF_SOURCES: Record<string, Source> = {
  "x-csrftoken": { cookie: "csrftoken" },
  "x-xsrf-token": { cookie: "XSRF-TOKEN" },
  "x-csrf-token": { css: 'meta[name="csrf-token"]', attribute: "content" },
};

/** A value like this is recognised wherever it turns up. Others count only under the same name. */
function isDistinctive(name: string, value: string): boolean {
  const looksGenerated = /^\S*\d\S*$/.test(value) && /[a-z]/i.test(value) && !value.includes("@");
  return value.length >= 8 && (looksGenerated || isCsrfName(name) || isSecret(name, value));
}

function readerOf(entry: Entry): AnswerReader {
  return new AnswerReader({
    text: responseText(entry),
    url: entry.url,
    headers: {},
    cookies: () => [],
  });
}

/** What the recording's answers have held so far. Add each exchange after its request is converted. */
export class RecordedAnswers {
  /** The keys are a distinctive value, or `name=value`. */
  readonly #known = new Map<string, Provenance>();
  readonly #cookieNames = new Map<string, string>();
  readonly #pages: { stepIndex: number; entry: Entry }[] = [];
  #stepIndex = -1;

  add({ first, last }: Exchange): void {
    this.#stepIndex += 1;
    for (const { name, value } of last.response.headers) {
      if (isCsrfName(name) || isSecret(name, value)) this.#remember(name, value, { header: name });
    }
    for (const { name, value } of [...first.response.headers, ...last.response.headers]) {
      // Firefox joins an answer's cookies into one header, with a line for each.
      const cookies =
        name === "set-cookie" ? value.split("\n").flatMap((line) => Cookie.parse(line) ?? []) : [];
      for (const cookie of cookies) this.#rememberCookie(cookie.key, cookie.value);
    }
    if (first !== last) this.#addRedirectTarget(first, last);
    if (responseType(last).includes("json")) this.#addJson(last);
    if (responseType(last).includes("html") && !isRedirect(last.response.status))
      this.#addPage(last);
  }

  /** The latest answer that held this value. In a path, `name` is the segment before the value. */
  trace(name: string, value: string, request: Entry): Provenance | undefined {
    const known = this.#known.get(`${name}=${value}`) ?? this.#known.get(value);
    if (known?.source.input !== undefined) return this.#inForm(known, request);
    if (known !== undefined) return known;

    for (const cookie of request.request.cookies) this.#rememberCookie(cookie.name, cookie.value);
    const cookie = isDistinctive(name, value) ? this.#cookieNames.get(value) : undefined;
    // The jar is read just before the request, since sites replace the cookie at sign-in.
    if (cookie !== undefined && this.#stepIndex >= 0)
      return { stepIndex: this.#stepIndex, source: { cookie } };
    return isCsrfName(name) || isSecret(name, value)
      ? this.#inPageScript(value, request)
      : undefined;
  }

  /** Where a CSRF token is likely to be, when the browser saved neither the page nor the cookies. */
  guessCsrf(name: string, isHeader: boolean, request: Entry): Provenance | undefined {
    const source = isHeader ? FRAMEWORK_CSRF_SOURCES[name] : { input: name };
    const stepIndex =
      source?.cookie === undefined ? this.#pageOf(request)?.stepIndex : this.#stepIndex;
    if (source === undefined || stepIndex === undefined || stepIndex < 0) return undefined;
    return isHeader ? { stepIndex, source } : this.#inForm({ stepIndex, source }, request);
  }

  #inForm({ stepIndex, source }: Provenance, request: Entry): Provenance {
    const form = request.url.pathname;
    const holdsSecret = form.split("/").some((segment) => isSecretSegment(form, segment));
    return { stepIndex, source: holdsSecret ? source : { ...source, form } };
  }

  /** The page from which the request was made. */
  #pageOf({ request }: Entry): { stepIndex: number; entry: Entry } | undefined {
    const referrer = headerOf(request, "referer");
    return this.#pages.findLast(({ entry }) => entry.url.href === referrer) ?? this.#pages.at(-1);
  }

  /** Finds a token that the page has in a script or a link, as in `"nonce":"5f2c…"`. */
  #inPageScript(value: string, request: Entry): Provenance | undefined {
    const page = this.#pageOf(request);
    const text = page === undefined ? "" : responseText(page.entry);
    const at = text.indexOf(value);
    const label = /[\w-]+["']? ?[:=] ?["']?$/.exec(text.slice(Math.max(0, at - 60), at))?.[0];
    if (page === undefined || at < 0 || label === undefined) return undefined;
    const source = { pattern: `${label}([^"'&<\\s]+)` };
    return readerOf(page.entry).read(source) === value
      ? { stepIndex: page.stepIndex, source }
      : undefined;
  }

  #remember(name: string, value: string, source: Source): void {
    const provenance = { stepIndex: this.#stepIndex, source };
    this.#known.set(`${name}=${value}`, provenance);
    if (isDistinctive(name, value)) this.#known.set(value, provenance);
  }

  #rememberCookie(name: string, value: string): void {
    this.#cookieNames.set(unescape(value), name);
  }

  /** After a POST, the redirect names what was created, as in /orders/1042/. */
  #addRedirectTarget(first: Entry, { url }: Entry): void {
    const segments = url.pathname.split("/");
    for (const [index, segment] of segments.entries()) {
      if (!/\d/.test(segment) || first.request.method === "GET") continue;
      const source = { url: `^(?:/[^/]*){${index - 1}}/([^/?]+)` };
      this.#remember(segments[index - 1] ?? "", segment, source);
    }
  }

  #addJson(entry: Entry): void {
    const collection = entry.url.pathname.split("/").findLast(Boolean) ?? "";
    for (const { leaf, path } of leavesOf(parseJson(responseText(entry)))) {
      const [name, value] = [String(path.at(-1)), String(leaf)];
      const isId = /^id$|[a-z]Id$|_id$/.test(name) && entry.request.method !== "GET";
      const isAddressable = path.every((key) => /^[^.[\]]+$/.test(String(key)));
      if (leaf === null || !isAddressable || !(isId || isDistinctive(name, value))) continue;
      const source = { json: path.join(".") };
      this.#remember(name, value, source);
      // The answer to POST /orders has the id that a later request to /orders/1042 uses.
      if (isId && path.length === 1) this.#remember(collection, value, source);
    }
  }

  #addPage(entry: Entry): void {
    this.#pages.push({ stepIndex: this.#stepIndex, entry });
    const { html } = readerOf(entry);
    for (const meta of html.querySelectorAll("meta[name][content]")) {
      const { name = "", content = "" } = meta.attributes;
      const source = { css: `meta[name=${JSON.stringify(name)}]`, attribute: "content" };
      if (isCsrfName(name) || isSecret(name, content)) this.#remember(name, content, source);
    }
    const hidden = html.querySelectorAll('input[type="hidden" i][name][value]');
    for (const [name, inputs] of Map.groupBy(hidden, (input) => input.getAttribute("name") ?? "")) {
      // One name with several values is a choice, such as a product in a list, unless it is a token.
      const values = new Set(inputs.map((input) => input.getAttribute("value") ?? ""));
      if (values.size > 1 && !isCsrfName(name)) continue;
      for (const value of values) this.#remember(name, value, { input: name });
    }
  }
}
