// Turns a step into a request, and a redirect into the request that follows it.
import { mapLeaves, stringifyJson } from "./json.ts";
import { fillJsonText, fillPath, fillText, type ValueOf } from "./placeholders.ts";
import type { Step } from "./schema.ts";

export interface StepRequest {
  method: string;
  /** Null when the values in the step's path do not make an address. */
  url: URL | null;
  /** Names are in lower case. */
  headers: Record<string, string | undefined>;
  body?: string | Uint8Array;
}

interface Body {
  contentType?: string;
  body?: string | Uint8Array;
}

function fillFields(fields: NonNullable<Step["form"]>, valueOf: ValueOf): [string, string][] {
  return Object.entries(fields).flatMap(([name, values]) =>
    [values].flat().map((value): [string, string] => [name, fillText(value, valueOf)]),
  );
}

async function multipartBody(fields: [string, string][]): Promise<Body> {
  const form = new FormData();
  for (const [name, value] of fields) form.append(name, value);
  const encoded = new Response(form);
  return { contentType: encoded.headers.get("content-type") ?? "", body: await encoded.bytes() };
}

async function bodyOf({ form, multipart, json, body }: Step, valueOf: ValueOf): Promise<Body> {
  if (multipart !== undefined) return multipartBody(fillFields(multipart, valueOf));
  if (form !== undefined) {
    const encoded = new URLSearchParams(fillFields(form, valueOf)).toString();
    return { contentType: "application/x-www-form-urlencoded", body: encoded };
  }
  if (json !== undefined) {
    const fill = (leaf: unknown): unknown =>
      typeof leaf === "string" ? fillJsonText(leaf, valueOf) : leaf;
    return { contentType: "application/json", body: stringifyJson(mapLeaves(json, fill)) };
  }
  return { body: body && fillText(body, valueOf) };
}

/** `page` is the last page that the visitor saw, which a browser would name as the referrer. */
export async function requestOf(
  step: Step,
  valueOf: ValueOf,
  { origin, page }: { origin: string; page?: URL },
): Promise<StepRequest> {
  const { method } = step;
  const { contentType, body } = await bodyOf(step, valueOf);
  const headers: StepRequest["headers"] = {
    accept: step.json === undefined ? "text/html,*/*;q=0.8" : "application/json",
    "user-agent": "surgegate-rehearse",
    "content-type": contentType,
    // CSRF checks compare these two with the site's own address.
    origin: method === "GET" || method === "HEAD" ? undefined : origin,
    referer: page && origin + page.pathname + page.search,
  };
  for (const [name, value] of Object.entries(step.headers)) {
    headers[name.toLowerCase()] = fillText(value, valueOf);
  }
  // Only the generated type names the boundary between the parts.
  if (step.multipart !== undefined) headers["content-type"] = contentType;
  return { method, url: URL.parse(fillPath(step.path, valueOf), origin), headers, body };
}

export function isRedirect(status: number): boolean {
  return [301, 302, 303, 307, 308].includes(status);
}

/** As in a browser, a 303, or a 301 or 302 after a POST, is followed with a GET that has no body. */
export function redirected(request: StepRequest, status: number, url: URL | null): StepRequest {
  const becomesGet =
    status === 303 ? request.method !== "HEAD" : status < 303 && request.method === "POST";
  if (!becomesGet) return { ...request, url };
  const headers = { ...request.headers, "content-type": undefined, origin: undefined };
  return { method: "GET", url, headers };
}
