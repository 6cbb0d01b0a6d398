// Proxies to the audit desk with the caller's own token, so that the desk checks the caller's role
// and records their name.
import type { Context } from "hono";
import { messageOf } from "../../contracts/errors.ts";
import type { ServiceEnv } from "../../service/http/auth.ts";
import { Refusal } from "../../service/http/problem.ts";
import { joinUrl } from "../fetch-json.ts";

const TIMEOUT_MS = 15_000;

export const AUDIT_PREFIX = "/v1/audit";

/** Reports contain text from outside files, so a browser must not run them as one of our pages. */
const HEADERS = {
  "content-security-policy": "sandbox; default-src 'none'",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

/** The timeout covers only the headers, because a large report may take minutes to download. */
async function send(url: string, request: RequestInit): Promise<Response> {
  const timeout = new AbortController();
  const timeoutError = new Error(`no answer in ${TIMEOUT_MS / 1000} s`);
  const timer = setTimeout(() => timeout.abort(timeoutError), TIMEOUT_MS);
  try {
    return await fetch(url, { ...request, redirect: "error", signal: timeout.signal });
  } catch (error) {
    const cause = messageOf((error as Error).cause ?? error);
    const detail = `cannot reach the audit desk at ${new URL(url).origin}: ${cause}`;
    throw new Refusal(502, "desk_unreachable", detail);
  } finally {
    clearTimeout(timer);
  }
}

/** Sends a request under `/v1/audit` to the same path under the desk's `/v1`. */
export async function proxyToDesk(
  deskUrl: string | undefined,
  { req, var: { authorization } }: Context<ServiceEnv>,
  body?: object,
): Promise<Response> {
  if (deskUrl === undefined) {
    throw new Refusal(404, "no_reconciliation", "the config does not set reconcile.url");
  }
  const { pathname, search } = new URL(req.url);
  const answer = await send(joinUrl(deskUrl, pathname.replace(AUDIT_PREFIX, "/v1") + search), {
    headers: {
      authorization,
      ...(body && { "content-type": "application/json" }),
    },
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  });

  // The console signs out on a 401, which would be wrong here: the admitter accepted this token.
  if (answer.status === 401) {
    await answer.body?.cancel();
    const detail = "the audit desk does not know this token: give it the same SURGEGATE_TOKENS";
    throw new Refusal(502, "desk_refused_token", detail);
  }
  const type = answer.headers.get("content-type") ?? "application/octet-stream";
  const headers = { ...HEADERS, "content-type": type };
  return new Response(answer.body, { status: answer.status, headers });
}
