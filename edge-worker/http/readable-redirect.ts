import { REDIRECT_HEADER } from "../../contracts/tokens/pass.ts";
import { makePrivate } from "./cache-control.ts";

const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);

/**
 * A browser either follows a redirect with every header of the request, the pass included, or hides
 * where it leads. For a client that asks, the redirect becomes a 204 that a script can read, with
 * its `Location` and with its status in `Surgegate-Redirect`.
 */
export function withReadableRedirect(answer: Response): Response {
  if (!REDIRECT_STATUSES.has(answer.status) || !answer.headers.has("location")) return answer;
  void answer.body?.cancel();
  const headers = new Headers(answer.headers);
  headers.set(REDIRECT_HEADER, String(answer.status));
  headers.append("access-control-expose-headers", `Location, ${REDIRECT_HEADER}`);
  // No cache may give this answer to a client that expects the real redirect.
  makePrivate(headers);
  headers.set("cache-control", "no-store");
  return new Response(null, { status: 204, headers });
}
