import ipaddr from "ipaddr.js";
import QuickLRU from "quick-lru";
import { NO_NETWORK } from "../../contracts/tokens/pass.ts";
import { addressOf, visitorAddress } from "./address.ts";

const ADDRESSES_KEPT = 10_000;
/** All malformed addresses share one number, which no real network has. */
const MALFORMED = 1;

// Every request with a pass needs its network, and parsing an address is slow.
const networks = new QuickLRU<string, number>({ maxSize: ADDRESSES_KEPT });

function networkNumber(address: ipaddr.IPv4 | ipaddr.IPv6 | undefined): number {
  if (address === undefined) return MALFORMED;
  if (address.range() === "loopback") return NO_NETWORK;
  const prefix = address.toByteArray().slice(0, address instanceof ipaddr.IPv4 ? 3 : 6);
  return prefix.reduce((number, byte) => number * 256 + byte, 1);
}

/** The visitor's IPv4 /24 or IPv6 /48, as the number that a pass's `net` claim holds. */
export function passNetworkOf(request: Request): number {
  const text = visitorAddress(request);
  let network = networks.get(text);
  if (network === undefined) {
    network = networkNumber(addressOf(request));
    networks.set(text, network);
  }
  return network;
}
