// Whether an answer is the one that a step expects. The messages hold nothing that may be secret.
import { type SiteResponse, describeResponse } from "../site-client.ts";
import type { Step } from "./schema.ts";

/** The path, with a `*` for each segment that may be an id or a token. */
export function withoutIds(path: string): string {
  const mayBeId = (segment: string): boolean => /\d/.test(segment) || segment.length >= 20;
  return path
    .split("/")
    .map((segment) => (mayBeId(segment) ? "*" : segment))
    .join("/");
}

function matchesPath(expected: string, url: URL): boolean {
  const wanted = new URL(url.origin + expected).pathname.split("/");
  const segments = url.pathname.split("/");
  return (
    wanted.length === segments.length &&
    wanted.every((it, index) => it === "*" || it === segments[index])
  );
}

export function hasExpectedStatus({ expect }: Step, { status }: SiteResponse): boolean {
  return expect?.includes(status) ?? (status >= 200 && status < 300);
}

/** What is wrong with the step's last answer, which came from `url`. Undefined if nothing is. */
export function unmetExpectation(step: Step, answer: SiteResponse, url: URL): string | undefined {
  const { expect, expectPath, expectText } = step;
  if (!hasExpectedStatus(step, answer)) {
    return `${describeResponse(answer)}, expected ${expect?.join(" or ") ?? "a 2xx status"}`;
  }
  if (expectPath !== undefined && !matchesPath(expectPath, url)) {
    return `ended at ${withoutIds(url.pathname)}, expected ${expectPath}`;
  }
  if (expectText !== undefined && !answer.text.includes(expectText)) {
    return `ended at ${withoutIds(url.pathname)} without the text "${expectText}"`;
  }
  return undefined;
}
