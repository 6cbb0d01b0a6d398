// The admitter's calls to rooms, the sidecar and Prometheus.
import type { z } from "zod";
import { messageOf } from "../contracts/errors.ts";
import { blockedByCloudflare, USER_AGENT } from "../service/http/outgoing.ts";

const TIMEOUT_MS = 3000;

export interface JsonRequest {
  url: string;
  /** Sent as a bearer token. */
  token: string | undefined;
  /** These may hold a secret, so a request that has any follows no redirect. */
  headers?: Record<string, string>;
  /** A request with a body is sent as a POST. */
  body?: object;
  signal: AbortSignal;
}

/** Extracts the message from an error response of our own services or of Prometheus. */
function detailOf(body: unknown): string {
  const { detail, error } = Object(body) as { detail?: unknown; error?: unknown };
  const text = detail ?? error;
  return typeof text === "string" ? `: ${text.slice(0, 300)}` : "";
}

/** Returns the validated response. A failure throws, with a message fit for the status page. */
export async function fetchJson<Answer>(
  schema: z.ZodType<Answer>,
  request: JsonRequest,
): Promise<Answer> {
  const { url, token, body, signal } = request;
  const { origin } = new URL(url);
  const headers = new Headers(request.headers);
  if (!headers.has("user-agent")) headers.set("user-agent", USER_AGENT);
  if (body !== undefined) headers.set("content-type", "application/json");
  if (token !== undefined) headers.set("authorization", `Bearer ${token}`);

  const response = await fetch(url, {
    ...(body && { method: "POST", body: JSON.stringify(body) }),
    headers,
    redirect: request.headers === undefined ? "follow" : "manual",
    signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
  }).catch((cause: Error) => {
    throw new Error(`cannot reach ${origin}: ${messageOf(cause.cause ?? cause)}`, { cause });
  });
  const answer: unknown = await response.json().catch(() => undefined);
  const blocked = blockedByCloudflare(response);
  if (blocked !== undefined) throw new Error(`${origin}: ${blocked}`);
  if (!response.ok) throw new Error(`${origin} answered ${response.status}${detailOf(answer)}`);
  const parsed = schema.safeParse(answer);
  if (!parsed.success) throw new Error(`${origin} gave an answer of an unexpected shape`);
  return parsed.data;
}
