import { notConfigured, problem } from "../http/answers.ts";
import { corsOrigin } from "../http/cors.ts";
import type { Visit } from "../site.ts";
import { TURNSTILE_ACTION, TURNSTILE_HEADER } from "../page/names.ts";

const SITEVERIFY_URL = "https://challenges.cloudflare.com/turnstile/v0/siteverify";
const MAX_TOKEN_LENGTH = 2048;
const TRIES = 2;
const ANSWER_LIMIT_MS = 4000;

interface Verdict {
  success?: boolean;
  hostname?: string;
  action?: string;
  "error-codes"?: string[];
}

/** `undefined` when Cloudflare gave no verdict. The key makes a second try safe. */
async function siteverify(url: string, fields: object): Promise<Verdict | undefined> {
  const body = JSON.stringify({ ...fields, idempotency_key: crypto.randomUUID() });
  const headers = { "content-type": "application/json" };
  for (let tries = 0; tries < TRIES; tries++) {
    const signal = AbortSignal.timeout(ANSWER_LIMIT_MS);
    const verdict = await fetch(url, { method: "POST", headers, body, signal })
      .then((response) => response.json<Verdict | null>())
      .catch(() => null);
    if (verdict !== null && !verdict["error-codes"]?.includes("internal-error")) return verdict;
  }
  return undefined;
}

/** The refusal of a join that has not passed the room's Turnstile check. */
export async function checkTurnstile({ request, env, room }: Visit): Promise<Response | undefined> {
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
  const verdict = await siteverify(url, { secret, response: token, remoteip });
  if (verdict === undefined) {
    const detail = "Turnstile did not answer; try again with a new token";
    return problem(503, "turnstile_unreachable", detail, { retryAfterSeconds: 2 });
  }
  if (verdict["error-codes"]?.includes("invalid-input-secret")) {
    return notConfigured("SURGEGATE_TURNSTILE_SECRET");
  }
  const { hostname } = new URL(corsOrigin(request) ?? request.url);
  const isOurs = verdict.hostname === hostname && verdict.action === TURNSTILE_ACTION;
  if (verdict.success === true && isOurs) return undefined;
  const detail = "the Turnstile token is used, expired or for another site; get a new one";
  return problem(403, "turnstile_failed", detail, more);
}
