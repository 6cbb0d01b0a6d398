import ipaddr from "ipaddr.js";

/** An IPv4 range is kept in its IPv6 form, so `::ffff:203.0.113.7` is in `203.0.113.0/24`. */
export type AddressRange = [ipaddr.IPv6, number];

const BITS_BEFORE_IPV4 = 96;

/** A range such as `203.0.113.0/24`, or one address. `undefined` when the text is neither. */
export function parseRange(text: string): AddressRange | undefined {
  const cidr = text.includes("/") ? text : `${text}/${text.includes(":") ? 128 : 32}`;
  if (ipaddr.IPv6.isValidCIDR(cidr)) return ipaddr.IPv6.parseCIDR(cidr);
  // The library would also read "203.0.113" and octal "010.0.0.1", as addresses that nobody meant.
  if (!ipaddr.IPv4.isValidCIDRFourPartDecimal(cidr)) return undefined;
  const [address, bits] = ipaddr.IPv4.parseCIDR(cidr);
  return [address.toIPv4MappedAddress(), BITS_BEFORE_IPV4 + bits];
}

export function isInRanges(address: ipaddr.IPv4 | ipaddr.IPv6, ranges: AddressRange[]): boolean {
  const asIpv6 = address instanceof ipaddr.IPv4 ? address.toIPv4MappedAddress() : address;
  return ranges.some((range) => asIpv6.match(range));
}
