import type { RequestContext } from "../context.ts";
import { corsOrigin } from "../http/cors.ts";
import { TURNSTILE_ACTION, TURNSTILE_HEADER } from "../http/page-names.ts";
import { notConfigured, problem } from "../http/responses.ts";

const SITEVERIFY_URL = "https://challenges.cloudflare.com/turnstile/v0/siteverify";
const MAX_TOKEN_LENGTH = 2048;
const TRIES = 2;
const TIMEOUT_MS = 4000;

interface SiteverifyResult {
  success?: boolean;
  hostname?: string;
  action?: string;
  "error-codes"?: string[];
}

/** `undefined` when Cloudflare did not answer. The idempotency key makes a second try safe. */
async function siteverify(url: string, fields: object): Promise<SiteverifyResult | undefined> {
  const body = JSON.stringify({ ...fields, idempotency_key: crypto.randomUUID() });
  const headers = { "content-type": "application/json" };
  for (let tries = 0; tries < TRIES; tries++) {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const result = await fetch(url, { method: "POST", headers, body, signal })
      .then((response) => response.json<SiteverifyResult | null>())
      .catch(() => null);
    if (result !== null && !result["error-codes"]?.includes("internal-error")) return result;
  }
  return undefined;
}

/** Returns a refusal, or `undefined` if the request passes the room's Turnstile check. */
export async function checkTurnstile({
  request,
  env,
  room,
}: RequestContext): Promise<Response | undefined> {
  const secret = env.SURGEGATE_TURNSTILE_SECRET;
  if (!secret) return notConfigured("SURGEGATE_TURNSTILE_SECRET");
  const more = { turnstileSiteKey: room.turnstile?.siteKey };
  const token = request.headers.get(TURNSTILE_HEADER);
  if (!token || token.length > MAX_TOKEN_LENGTH) {
    const detail = `send a Turnstile token for the action ${TURNSTILE_ACTION} in ${TURNSTILE_HEADER}`;
    return problem(403, "turnstile_required", detail, more);
  }

  const remoteip = request.headers.get("cf-connecting-ip") ?? undefined;
  const url = env.SURGEGATE_TURNSTILE_URL ?? SITEVERIFY_URL;
  const result = await siteverify(url, { secret, response: token, remoteip });
  if (result === undefined) {
    const detail = "Turnstile did not answer; try again with a new token";
    return problem(503, "turnstile_unreachable", detail, { retryAfterSeconds: 2 });
  }
  if (result["error-codes"]?.includes("invalid-input-secret")) {
    return notConfigured("SURGEGATE_TURNSTILE_SECRET");
  }
  const { hostname } = new URL(corsOrigin(request) ?? request.url);
  const isOurs = result.hostname === hostname && result.action === TURNSTILE_ACTION;
  if (result.success === true && isOurs) return undefined;
  const detail = "the Turnstile token is used, expired or for another site; get a new one";
  return problem(403, "turnstile_failed", detail, more);
}
