// Proxies to the audit desk with the caller's own token or proof of sign-in, so that the desk checks
// who they are and records their name.
import type { Context } from "hono";
import { messageOf } from "../../contracts/errors.ts";
import type { ServiceEnv } from "../../service/http/auth.ts";
import { joinUrl, USER_AGENT } from "../../service/http/outgoing.ts";
import { Refusal } from "../../service/http/problem.ts";

const TIMEOUT_MS = 15_000;

export const AUDIT_PREFIX = "/v1/audit";

/** Reports contain text from outside files, so a browser must not run them as one of our pages. */
const HEADERS = {
  "content-security-policy": "sandbox; default-src 'none'",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

const NEVER_CONNECTED = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "EHOSTUNREACH"];

function failureOf(url: string, error: unknown, isDecision: boolean): Refusal {
  const cause = (error as Error).cause ?? error;
  const desk = `the audit desk at ${new URL(url).origin}`;
  const mayHaveArrived = !NEVER_CONNECTED.includes((cause as NodeJS.ErrnoException).code ?? "");
  if (!isDecision || !mayHaveArrived) {
    return new Refusal(502, "desk_unreachable", `cannot reach ${desk}: ${messageOf(cause)}`);
  }
  const detail = `${desk} gave no answer (${messageOf(cause)}), but may have recorded the decision. Look it up before you decide again`;
  return new Refusal(504, "outcome_unknown", detail);
}

/** The timeout covers only the headers, because a large report may take minutes to download. */
async function send(url: string, request: RequestInit, isDecision: boolean): Promise<Response> {
  const timeout = new AbortController();
  const timeoutError = new Error(`no answer in ${TIMEOUT_MS / 1000} s`);
  const timer = setTimeout(() => timeout.abort(timeoutError), TIMEOUT_MS);
  try {
    return await fetch(url, { ...request, redirect: "error", signal: timeout.signal });
  } catch (error) {
    throw failureOf(url, error, isDecision);
  } finally {
    clearTimeout(timer);
  }
}

/** Sends a request under `/v1/audit` to the same path under the desk's `/v1`. */
export async function proxyToDesk(
  deskUrl: string | undefined,
  { req, var: { authorization, caller } }: Context<ServiceEnv>,
  isDecision: boolean,
): Promise<Response> {
  if (deskUrl === undefined) {
    throw new Refusal(404, "no_reconciliation", "the config does not set reconcile.url");
  }
  const { pathname, search } = new URL(req.url);
  const url = joinUrl(deskUrl, pathname.replace(AUDIT_PREFIX, "/v1") + search);
  const request = {
    headers: { authorization, "content-type": "application/json", "user-agent": USER_AGENT },
    ...(req.method === "POST" && { method: "POST", body: await req.text() }),
  };
  const answer = await send(url, request, isDecision);

  // The console signs out on a 401, which would be wrong here: the admitter accepted this caller.
  if (answer.status === 401) {
    await answer.body?.cancel();
    const detail =
      caller.person === undefined
        ? "the audit desk does not know this token: give it the same SURGEGATE_TOKENS"
        : "the audit desk does not accept your sign-in: give it the same console.oidc";
    throw new Refusal(502, "desk_refused_token", detail);
  }
  const type = answer.headers.get("content-type") ?? "application/octet-stream";
  const headers = { ...HEADERS, "content-type": type };
  return new Response(answer.body, { status: answer.status, headers });
}
