// Who sent a request to a self-hosted Worker, where no Cloudflare has checked its headers.
import ipaddr from "ipaddr.js";
import { type AddressRange, isInRanges, parseRange } from "../../contracts/addresses.ts";
import { PRIVATE_RANGES } from "../../contracts/proxy-ranges.ts";

type Address = ipaddr.IPv4 | ipaddr.IPv6;

export function proxyRanges(trustedProxies: string[]): AddressRange[] {
  return trustedProxies
    .flatMap((proxy) => (proxy === "private" ? PRIVATE_RANGES : proxy))
    .flatMap((proxy) => {
      const range = parseRange(proxy);
      return range === undefined ? [] : [range];
    });
}

/** workerd and some load balancers add the port, as in `192.0.2.1:443` or `[2001:db8::1]:443`. */
function parseAddress(text: string): Address | undefined {
  const bare = text.trim().replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2");
  const isValid = bare.includes(":")
    ? ipaddr.IPv6.isValid(bare)
    : ipaddr.IPv4.isValidFourPartDecimal(bare);
  return isValid ? ipaddr.process(bare) : undefined;
}

/** Stands for every address that cannot be read. The gate limits all such visitors as one. */
const UNKNOWN = "unknown";

export interface Peer {
  address: string;
  isProxy: boolean;
}

export function describePeer(text: string, proxies: AddressRange[]): Peer {
  const address = parseAddress(text);
  if (address === undefined) return { address: UNKNOWN, isProxy: false };
  return { address: address.toString(), isProxy: isInRanges(address, proxies) };
}

/**
 * Each proxy adds its own client to the end of the list. So the list is read backwards, for as long
 * as the one who wrote the entry is trusted. Whatever stands before that came from the visitor.
 */
export function visitorBehind(peer: Peer, list: string | null, proxies: AddressRange[]): string {
  let writer = peer;
  for (const entry of list?.split(",").toReversed() ?? []) {
    if (!writer.isProxy) break;
    writer = describePeer(entry, proxies);
  }
  return writer.address;
}
