const PROXY_HEADERS = ["forwarded", "via", "x-forwarded-for", "x-forwarded-proto", "x-real-ip"];

export function isLoopback(host: string): boolean {
  return ["127.0.0.1", "::1", "[::1]", "localhost"].includes(host);
}

/**
 * For a listener on loopback, which strangers still reach through a proxy or a mesh's sidecar, or
 * from a web page whose name has been pointed at 127.0.0.1.
 */
export function isFromThisMachine({ url, headers }: Request): boolean {
  return isLoopback(new URL(url).hostname) && !PROXY_HEADERS.some((name) => headers.has(name));
}
