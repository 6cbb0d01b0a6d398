// One attempt to deliver an alert, as Standard Webhooks 1.0.0 specifies. A webhook's URL is a secret,
// so no text that leaves this file holds any part of it, or of the receiver's answer.
import { createHmac } from "node:crypto";
import { webhookSecretName } from "../../contracts/config/alerts.ts";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import type { Secrets } from "../../service/secrets.ts";

const TIMEOUT_MS = 15_000;
const BUSY_STATUSES = [429, 502, 504];
const KEY = /^(?:whsec_)?([A-Za-z0-9+/]{32,}={0,2})$/;

interface Endpoint {
  url: URL;
  /** Several during a rotation, and none if the alerts are not signed. */
  keys: Buffer[];
}

/** The secrets are read at each use, so one in a file can be replaced without a restart. */
function endpointOf(webhook: string, secrets: Secrets): Endpoint {
  const urlName = webhookSecretName(webhook);
  const url = URL.parse(secrets.optional(urlName) ?? "");
  if (url === null || !/^https?:$/.test(url.protocol)) {
    throw new SurgegateError("bad_secret", `set ${urlName} to the webhook's https:// URL`);
  }
  const keys = (secrets.optional(`${urlName}_KEY`)?.split(/[\s,]+/) ?? []).map((text) => {
    const [, base64] = KEY.exec(text) ?? [];
    if (base64 !== undefined) return Buffer.from(base64, "base64");
    const form =
      'whsec_ and the base64 of 24 or more random bytes, as from "openssl rand -base64 32"';
    throw new SurgegateError("bad_secret", `${urlName}_KEY must be ${form}`);
  });
  return { url, keys };
}

/** Why a webhook's secrets cannot be used, or null. */
export function secretsProblem(webhook: string, secrets: Secrets): string | null {
  try {
    endpointOf(webhook, secrets);
    return null;
  } catch (error) {
    return messageOf(error);
  }
}

function headersOf({ url, keys }: Endpoint, id: string, body: string): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signatures = keys.map(
    (key) =>
      `v1,${createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64")}`,
  );
  const user = Buffer.from(decodeURIComponent(`${url.username}:${url.password}`));
  return {
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    ...(keys.length > 0 && { "webhook-signature": signatures.join(" ") }),
    ...(url.username !== "" && { authorization: `Basic ${user.toString("base64")}` }),
  };
}

export interface Failure {
  problem: string;
  /** The receiver answered 410, which asks that nothing more be sent to it. */
  isGone?: boolean;
  /** The receiver asks for fewer requests, so its other alerts must wait too. */
  isBusy?: boolean;
  retryAfterMs?: number;
}

function failureOf({ status, headers }: Response): Failure {
  const problem = `it answered ${status}`;
  if (status === 410) {
    return { problem: `${problem}, so it gets nothing more until you send a test`, isGone: true };
  }
  // The header holds either seconds or a date.
  const retryAfter = headers.get("retry-after") ?? "0";
  const retryAfterMs = /^\d+$/.test(retryAfter)
    ? Number(retryAfter) * 1000
    : Date.parse(retryAfter) - Date.now() || 0;
  return { problem, retryAfterMs, isBusy: retryAfterMs > 0 || BUSY_STATUSES.includes(status) };
}

/** The message of a network error may quote the URL, so only its code is passed on. */
function problemOf(error: unknown): string {
  if (error instanceof SurgegateError) return error.message;
  const { name, cause } = error as Error & { cause?: { code?: string } };
  if (name === "TimeoutError") return `it did not answer in ${TIMEOUT_MS / 1000} s`;
  return `it cannot be reached (${cause?.code ?? name})`;
}

/** Returns null if the receiver took the alert. It never rejects. */
export async function deliver(
  { webhook, id, body }: { webhook: string; id: string; body: string },
  secrets: Secrets,
  stopping: AbortSignal,
): Promise<Failure | null> {
  try {
    const endpoint = endpointOf(webhook, secrets);
    const { origin, pathname, search } = endpoint.url;
    const response = await fetch(origin + pathname + search, {
      method: "POST",
      headers: headersOf(endpoint, id, body),
      body,
      redirect: "manual",
      signal: AbortSignal.any([stopping, AbortSignal.timeout(TIMEOUT_MS)]),
    });
    await response.body?.cancel();
    return response.ok ? null : failureOf(response);
  } catch (error) {
    return { problem: problemOf(error) };
  }
}
