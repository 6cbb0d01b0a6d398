const LOOPBACK = /^(?:127\.|::1$|::ffff:127\.)/i;
const IPV6_GROUPS = 8;

/**
 * What joins are counted by: an IPv4 address, or an IPv6 /64, since one subscriber has a whole
 * /64. `undefined` on loopback, where a self-hosted workerd sets no header.
 */
export function networkOf(address: string | null): string | undefined {
  if (address === null || LOOPBACK.test(address)) return undefined;
  if (address.includes(".")) return address.slice(address.lastIndexOf(":") + 1, 64);
  const [head = [], tail = []] = address
    .split("::", 2)
    .map((part) => part.split(":").filter((group) => group !== ""));
  const zeros = Array.from({ length: IPV6_GROUPS - head.length - tail.length }, () => "0");
  const prefix = [...head, ...zeros, ...tail].slice(0, IPV6_GROUPS / 2);
  return prefix.map((group) => Number.parseInt(group, 16).toString(16)).join(":");
}
