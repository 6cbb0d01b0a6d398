import ipaddr from "ipaddr.js";

const GROUPS_IN_64_BITS = 4;

/** Cloudflare sets this header, and so does self-hosted/entry.ts. Miniflare, in tests, does not. */
export function visitorAddress({ headers }: Request): string {
  return headers.get("cf-connecting-ip") ?? "127.0.0.1";
}

/** The parsed address, or `undefined` when the header does not hold a valid one. */
export function addressOf(request: Request): ipaddr.IPv4 | ipaddr.IPv6 | undefined {
  try {
    return ipaddr.process(visitorAddress(request));
  } catch {
    return undefined;
  }
}

/**
 * What the join limit and the address share count as one address: an IPv4 address, or an IPv6 /64,
 * since one subscriber has a whole /64. Loopback is exempt, and all malformed addresses are one.
 */
export function countedAddressOf(request: Request): string | undefined {
  const address = addressOf(request);
  if (address === undefined) return "malformed";
  if (address.range() === "loopback") return undefined;
  if (address instanceof ipaddr.IPv4) return address.toString();
  return address.toNormalizedString().split(":", GROUPS_IN_64_BITS).join(":");
}
