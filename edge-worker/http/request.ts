// What the visitor asked for: the URL as they wrote it, the scheme, and whether they want a page.
import { settings } from "../built-in.ts";

const isSiteSecure = settings.edge.url?.startsWith("https:") === true;

export interface Target {
  /** Such as `https://shop.example:8443`. */
  origin: string;
  /** Such as `shop.example:8443`. */
  authority: string;
  /** The path and query. */
  path: string;
}

/** Splits the URL by hand, because a URL parser would normalise the path before routing. */
export function targetOf({ url }: Request): Target {
  const authorityStart = url.indexOf("//") + 2;
  const slash = url.indexOf("/", authorityStart);
  const pathStart = slash === -1 ? url.length : slash;
  return {
    origin: url.slice(0, pathStart),
    authority: url.slice(authorityStart, pathStart),
    path: url.slice(pathStart) || "/",
  };
}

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

export function acceptsHtml(request: Request): boolean {
  return request.headers.get("accept")?.includes("text/html") ?? false;
}

/** The URL that a path leads to, unless that is on another site. */
export function sameSiteUrl(path: string, request: Request): URL | null {
  return path.startsWith("/") ? URL.parse(visitorOrigin(request) + path) : null;
}
