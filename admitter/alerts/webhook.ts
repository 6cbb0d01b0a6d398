// One attempt to deliver an alert, as Standard Webhooks 1.0.0 specifies. A webhook's URL is a secret,
// so no text that leaves this file holds any part of it, or of the receiver's answer.
import { createHmac } from "node:crypto";
import { webhookSecretName } from "../../contracts/config/alerts.ts";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import type { Secrets } from "../../service/secrets.ts";

const TIMEOUT_MS = 15_000;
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
  /** The receiver answered 410, which asks for no retry. */
  isGone?: boolean;
  retryAfterMs?: number;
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
    if (response.ok) return null;
    return {
      problem: `it answered ${response.status}`,
      isGone: response.status === 410,
      retryAfterMs: Number(response.headers.get("retry-after")) * 1000 || 0,
    };
  } catch (error) {
    return { problem: problemOf(error) };
  }
}
