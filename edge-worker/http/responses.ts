import { messageOf } from "../../contracts/errors.ts";
import { REFUSAL_HEADER } from "../../contracts/messages/forwarding.ts";

const TITLES = {
  400: "Bad Request",
  401: "Unauthorized",
  403: "Forbidden",
  404: "Not Found",
  405: "Method Not Allowed",
  413: "Payload Too Large",
  426: "Upgrade Required",
  429: "Too Many Requests",
  500: "Internal Server Error",
  502: "Bad Gateway",
  503: "Service Unavailable",
};

/** Each response gets its own copy, which workerd makes faster from `Headers` than from an object. */
export const JSON_HEADERS = new Headers({
  "content-type": "application/json",
  "cache-control": "no-store",
});

export function json(body: unknown, headers = JSON_HEADERS): Response {
  return new Response(JSON.stringify(body), { headers });
}

/** An RFC 9457 answer. `retryAfterSeconds` in `more` also becomes the `Retry-After` header. */
export function problem(
  status: keyof typeof TITLES,
  code: string,
  detail: string,
  more: { retryAfterSeconds?: number; [field: string]: unknown } = {},
): Response {
  const headers: Record<string, string> = {
    "content-type": "application/problem+json",
    [REFUSAL_HEADER]: code,
    "cache-control": "no-store",
  };
  if (more.retryAfterSeconds !== undefined) headers["retry-after"] = String(more.retryAfterSeconds);
  const body = { title: TITLES[status], status, code, detail, ...more };
  return new Response(JSON.stringify(body), { status, headers });
}

/** Logs a fault of the Worker's own, and answers without its details. */
export function internalError(error: unknown): Response {
  console.error(JSON.stringify({ event: "request_failed", error: messageOf(error) }));
  return problem(500, "internal", "Surgegate failed; the Worker's log has the cause");
}

export function roomUnreachable(): Response {
  const detail = "the room did not answer; your place is kept, so try again";
  return problem(503, "room_unreachable", detail, { retryAfterSeconds: 2 });
}

export function unknownRoom(): Response {
  return problem(404, "unknown_room", "no such room; after adding one, deploy the Worker again");
}

export function notConfigured(secret: string): Response {
  const detail = `the Worker has no valid ${secret}; set it with "wrangler secret put ${secret}"`;
  return problem(503, "not_configured", detail);
}

export function badReturn(): Response {
  return problem(400, "bad_return", '"return" must be a path on this site, starting with "/"');
}
