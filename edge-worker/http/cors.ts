import { END_PASS_HEADER, PASS_HEADER, TICKET_HEADER } from "../../contracts/tokens/pass.ts";
import { settings } from "../built-in.ts";
import { targetOf } from "./request.ts";

const allowedOrigins = new Set(settings.edge.corsOrigins.map((url) => new URL(url).origin));

/** The request's origin, if it is one of `edge.corsOrigins`. */
export function corsOrigin(request: Request): string | undefined {
  const origin = allowedOrigins.size === 0 ? null : request.headers.get("origin");
  return origin !== null && allowedOrigins.has(origin) ? origin : undefined;
}

/** Whether a page of a site that we do not know made this request. */
export function isFromForeignPage(request: Request): boolean {
  const origin = request.headers.get("origin");
  if (origin === null || allowedOrigins.has(origin)) return false;
  if (request.headers.get("sec-fetch-site") === "same-origin") return false;
  return URL.parse(origin)?.host !== targetOf(request).authority;
}

/** Lets a configured web app read one of our own answers. */
export function withCors(request: Request, response: Response): Response {
  const origin = corsOrigin(request);
  if (origin === undefined || response.status === 101) return response;
  response.headers.set("access-control-allow-origin", origin);
  response.headers.set("access-control-allow-credentials", "true");
  response.headers.append("vary", "Origin");
  exposeOurHeaders(response.headers);
  return response;
}

export function exposeOurHeaders(headers: Headers): void {
  headers.append(
    "access-control-expose-headers",
    `${PASS_HEADER}, ${TICKET_HEADER}, ${END_PASS_HEADER}, Retry-After, Preference-Applied`,
  );
}

/** The method that a preflight from one of `edge.corsOrigins` asks about. */
export function preflightedMethod(request: Request): string | undefined {
  if (request.method !== "OPTIONS" || corsOrigin(request) === undefined) return undefined;
  return request.headers.get("access-control-request-method") ?? undefined;
}

/** The Worker answers a preflight itself, because it has no pass and Envoy would refuse it. */
export function answerPreflight(request: Request): Response | undefined {
  const method = preflightedMethod(request);
  if (method === undefined) return undefined;
  const headers = {
    "access-control-allow-methods": method,
    "access-control-allow-headers": request.headers.get("access-control-request-headers") ?? "",
    "access-control-max-age": "600",
    "cache-control": "no-store",
  };
  return withCors(request, new Response(null, { status: 204, headers }));
}
