// Writes one recorded exchange as a step of a script.
import { withoutIds } from "../script/expectations.ts";
import { mapLeaves } from "../script/json.ts";
import { MANAGED_HEADER, type WrittenStep } from "../script/schema.ts";
import { type RecordedBody, recordedBody } from "./bodies.ts";
import type { Entry } from "./entries.ts";
import type { Exchange } from "./exchanges.ts";
import type { ValueReplacer } from "./replacer.ts";

const MIN_THINK_MS = 100;
const MAX_THINK_MS = 30_000;

/** Headers that describe the recording's browser, cache, session or route, and not the visit. */
const BROWSER_HEADER =
  /^(?::|sec-|if-|proxy-|cf-|x-forwarded-|x-b3-|x-datadog-|surgegate-)|^(?:cookie|origin|referer|user-agent|accept-language|cache-control|pragma|priority|te|dnt|upgrade-insecure-requests|alt-used|x-real-ip|traceparent|tracestate|sentry-trace|baggage)$/;

function pathOf(entry: Entry, replacer: ValueReplacer): string {
  const encode = (text: string): string =>
    text.replace(/\{\{[\w.-]+\}\}|[^{]+|\{/g, (part) =>
      part.startsWith("{{") ? part : encodeURIComponent(part),
    );
  // Pairs that need no change keep their recorded spelling.
  const query = entry.url.search
    .slice(1)
    .split("&")
    .flatMap((pair) => {
      const [name = "", value = ""] = [...new URLSearchParams(pair)][0] ?? [];
      const replaced = replacer.field(name, value, entry);
      if (replaced === undefined) return [];
      return replaced === value ? pair : `${encodeURIComponent(name)}=${encode(replaced)}`;
    })
    .join("&");
  return replacer.path(entry) + (query && `?${query}`);
}

function headersOf(
  entry: Entry,
  body: RecordedBody | undefined,
  replacer: ValueReplacer,
): WrittenStep["headers"] {
  const isImplied = (name: string, value: string): boolean => {
    if (name === "accept") return value.startsWith("text/html");
    if (name !== "content-type") return false;
    return body?.kind === "json" ? value === "application/json" : body?.kind !== "body";
  };
  const headers = entry.request.headers.flatMap(({ name, value }) => {
    if (BROWSER_HEADER.test(name) || MANAGED_HEADER.test(name) || isImplied(name, value)) return [];
    const replaced = replacer.header(name, value, entry);
    return replaced === undefined ? [] : [[name, replaced] as const];
  });
  return headers.length > 0 ? Object.fromEntries(headers) : undefined;
}

function bodyOf(entry: Entry, body: RecordedBody, replacer: ValueReplacer): Partial<WrittenStep> {
  if (body.kind === "body") return { body: replacer.text(body.text) };
  if (body.kind === "json") {
    const json = mapLeaves(body.json, (leaf, path) => {
      if (leaf === null || typeof leaf === "boolean") return leaf;
      const value = String(leaf as string | number | bigint);
      const replaced = replacer.field(path.join("."), value, entry);
      return replaced === value ? leaf : replaced;
    });
    return { json };
  }
  if (body.hasFiles) replacer.notes.add(`Left out the files that entry ${entry.number} uploads.`);
  const fields = [...Map.groupBy(body.fields, ([name]) => name)].flatMap(([name, pairs]) => {
    const values = pairs.flatMap(([, value]) => replacer.field(name, value, entry) ?? []);
    return values.length === 0 ? [] : [[name, values.length === 1 ? values[0] : values] as const];
  });
  return { [body.kind]: Object.fromEntries(fields) };
}

function expectationsOf({ first, last }: Exchange): Partial<WrittenStep> {
  const { status } = last.response;
  // A visitor has no cache, so it gets the whole page where the browser got 304.
  const expect = status === 200 || status === 304 ? undefined : status;
  // Many sites answer a refused form with 200, and only an accepted one with a redirect.
  const isAcceptedForm = first !== last && first.request.method !== "GET";
  return { expect, expectPath: isAcceptedForm ? withoutIds(last.url.pathname) : undefined };
}

function thinkTime({ last }: Exchange, next: Exchange | undefined): string | undefined {
  if (next === undefined) return undefined;
  const gapMs = next.first.startedDateTime - last.startedDateTime - last.time;
  return gapMs < MIN_THINK_MS
    ? undefined
    : `${Math.round(Math.min(gapMs, MAX_THINK_MS) / 100) / 10}s`;
}

export async function stepOf(
  exchange: Exchange,
  next: Exchange | undefined,
  replacer: ValueReplacer,
): Promise<WrittenStep> {
  const { first } = exchange;
  const body = await recordedBody(first);
  return {
    method: first.request.method,
    path: pathOf(first, replacer),
    headers: headersOf(first, body, replacer),
    ...(body && bodyOf(first, body, replacer)),
    ...expectationsOf(exchange),
    think: thinkTime(exchange, next),
  };
}
