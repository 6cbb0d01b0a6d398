import { targetOf } from "../http/target.ts";
import { isSecure } from "../http/visitor-origin.ts";

/** Cloudflare always sets this header. A local workerd does not, and listens only on loopback. */
export function visitorAddress(headers: Headers): string {
  return headers.get("cf-connecting-ip") ?? "127.0.0.1";
}

/**
 * Overwrites whatever the visitor put in the X-Forwarded headers. A Worker cannot choose the `Host`
 * of its request, so Envoy restores that from `X-Forwarded-Host`.
 */
export function describeVisitor(headers: Headers, request: Request): void {
  headers.set("x-forwarded-host", targetOf(request).authority);
  headers.set("x-forwarded-proto", isSecure(request) ? "https" : "http");
  headers.set("x-forwarded-for", visitorAddress(headers));
}
