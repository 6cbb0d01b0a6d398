import { isSecure, targetOf } from "./request.ts";

export interface Cookie {
  name: string;
  /** Shares the cookie among this domain's hosts. A host outside it gets a cookie of its own. */
  domain?: string;
  /** Lets the page's script read the cookie. */
  isForScripts?: boolean;
}

/**
 * `SameSite=None` lets the cookie come back with a POST from a bank's page. `Partitioned` gives
 * every site that embeds the shop a separate cookie, so the shop works in a frame, and the frames,
 * images and scripts of other sites cannot use or replace the cookie of the shop's own tab.
 */
const PARTITIONED = "SameSite=None; Secure; Partitioned";
/** For clients that refuse a `Secure` cookie over plain http. */
const PLAIN = "SameSite=Lax";

/** The request whose cookies were read last. */
let latest: { request: Request; header: string } | undefined;

/** A poll looks for four cookies, and workerd would copy the whole header for each. */
function cookieHeaderOf(request: Request): string {
  if (latest?.request !== request) {
    latest = { request, header: request.headers.get("cookie") ?? "" };
  }
  return latest.header;
}

/** The values of the cookies of one name. Hono's parser would give only the first. */
export function cookiesNamed(request: Request, name: string): string[] {
  const header = cookieHeaderOf(request);
  const values: string[] = [];
  if (!header.includes(name)) return values;
  const prefix = `${name}=`;
  // Some proxies join Cookie lines with a comma.
  for (const padded of header.replaceAll(",", ";").split(";")) {
    const pair = padded.trim();
    if (pair.startsWith(prefix)) values.push(pair.slice(prefix.length));
  }
  return values;
}

/** A browser drops a cookie whose `Domain` does not cover the host that sets it. */
function domainAttribute(request: Request, domain: string | undefined): string {
  if (domain === undefined) return "";
  const host = targetOf(request).authority.toLowerCase().replace(/:\d*$/, "");
  return host === domain || host.endsWith(`.${domain}`) ? `; Domain=${domain}` : "";
}

/**
 * Adds a cookie to an answer. Without `seconds` it lasts until the browser closes.
 *
 * Over plain http it is set twice. Chromium and Firefox take a `Secure` cookie from loopback, but
 * Safari and most scripts do not. The plain one comes last, because a client that knows nothing of
 * partitions lets the second replace the first.
 */
export function setCookie(
  request: Request,
  headers: Headers,
  cookie: Cookie & { value: string; seconds?: number },
): void {
  const { name, value, domain, seconds, isForScripts = false } = cookie;
  const maxAge = seconds === undefined ? "" : `; Max-Age=${seconds}`;
  const httpOnly = isForScripts ? "" : "; HttpOnly";
  const start = `${name}=${value}${domainAttribute(request, domain)}; Path=/${maxAge}${httpOnly}`;
  headers.append("set-cookie", `${start}; ${PARTITIONED}`);
  if (!isSecure(request)) headers.append("set-cookie", `${start}; ${PLAIN}`);
}

/**
 * Deletes every cookie of this name that the browser may hold. It keeps cookies apart by domain
 * and by partition, and may have got them under an earlier config or over plain http.
 */
export function deleteCookie(request: Request, headers: Headers, { name, domain }: Cookie): void {
  for (const scope of new Set([domainAttribute(request, domain), ""])) {
    for (const kind of [PARTITIONED, PLAIN]) {
      headers.append("set-cookie", `${name}=${scope}; Path=/; Max-Age=0; HttpOnly; ${kind}`);
    }
  }
}
