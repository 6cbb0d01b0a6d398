import { settings } from "../built-in.ts";
import { targetOf } from "./target.ts";

const isSiteSecure = settings.edge.url?.startsWith("https:") === true;

/**
 * Whether the visitor used https. A local workerd speaks only http, so on an https site a proxy in
 * front of it has ended TLS and says so. Cloudflare overwrites that header, so a visitor there
 * cannot use it.
 */
export function isSecure({ url, headers }: Request): boolean {
  if (url.startsWith("https:")) return true;
  return isSiteSecure && headers.get("x-forwarded-proto") === "https";
}

/** The origin in the visitor's address bar, such as `https://shop.example`. */
export function visitorOrigin(request: Request): string {
  return `${isSecure(request) ? "https" : "http"}://${targetOf(request).authority}`;
}
