import ipaddr from "ipaddr.js";

const GROUPS_IN_64_BITS = 4;

/**
 * The visitor's address, or `undefined` when the header does not hold one. Cloudflare always sets
 * the header. A local workerd does not, and listens only on loopback.
 */
export function addressOf(request: Request): ipaddr.IPv4 | ipaddr.IPv6 | undefined {
  const text = request.headers.get("cf-connecting-ip") ?? "127.0.0.1";
  return ipaddr.isValid(text) ? ipaddr.process(text) : undefined;
}

/**
 * What joins are counted by: an IPv4 address, or an IPv6 /64, since one subscriber has a whole
 * /64. Joins from loopback are not counted, and all malformed addresses count as one.
 */
export function networkOf(request: Request): string | undefined {
  const address = addressOf(request);
  if (address === undefined) return "malformed";
  if (address.range() === "loopback") return undefined;
  if (address instanceof ipaddr.IPv4) return address.toString();
  return address.toNormalizedString().split(":", GROUPS_IN_64_BITS).join(":");
}
