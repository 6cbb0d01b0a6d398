const PROXY_HEADERS = ["forwarded", "via", "x-forwarded-for", "x-forwarded-proto", "x-real-ip"];

export function isLoopback(host: string): boolean {
  return ["127.0.0.1", "::1", "[::1]", "localhost"].includes(host);
}

/**
 * Whether a request to a loopback listener really started on this machine. A remote client can
 * still reach such a listener through a local proxy or by DNS rebinding, so the headers are
 * checked.
 */
export function isFromThisMachine({ url, headers }: Request): boolean {
  return isLoopback(new URL(url).hostname) && !PROXY_HEADERS.some((name) => headers.has(name));
}
