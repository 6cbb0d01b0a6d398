import { settings } from "../built-in.ts";
import type { Target } from "../http/target.ts";

const isSiteSecure = settings.edge.url?.startsWith("https:") === true;

/** Cloudflare always sets this header. A local workerd does not, and listens only on loopback. */
export function visitorAddress(headers: Headers): string {
  return headers.get("cf-connecting-ip") ?? "127.0.0.1";
}

/**
 * A local workerd speaks only http, so on an https site a proxy in front of it has ended TLS and
 * says so. Cloudflare overwrites that header, so a visitor there cannot use it.
 */
function isSecure(headers: Headers, target: Target): boolean {
  if (target.origin.startsWith("https:")) return true;
  return isSiteSecure && headers.get("x-forwarded-proto") === "https";
}

/**
 * Overwrites whatever the visitor put in the X-Forwarded headers. A Worker cannot choose the `Host`
 * of its request, so Envoy restores that from `X-Forwarded-Host`.
 */
export function describeVisitor(headers: Headers, target: Target): void {
  headers.set("x-forwarded-host", target.authority);
  headers.set("x-forwarded-proto", isSecure(headers, target) ? "https" : "http");
  headers.set("x-forwarded-for", visitorAddress(headers));
}
