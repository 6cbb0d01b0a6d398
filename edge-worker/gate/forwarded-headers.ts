import type { Target } from "../http/target.ts";

/**
 * Overwrites whatever the visitor put in the X-Forwarded headers. A Worker cannot choose the `Host`
 * of its request, so Envoy restores that from `X-Forwarded-Host`.
 */
export function describeVisitor(headers: Headers, target: Target): void {
  headers.set("x-forwarded-host", target.authority);
  headers.set("x-forwarded-proto", target.origin.startsWith("https:") ? "https" : "http");
  // Cloudflare always sets this header. A local workerd does not, and listens only on loopback.
  headers.set("x-forwarded-for", headers.get("cf-connecting-ip") ?? "127.0.0.1");
}
