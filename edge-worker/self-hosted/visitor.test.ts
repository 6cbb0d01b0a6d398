import { expect, it } from "vitest";
import { describePeer, proxyRanges, visitorBehind } from "./visitor.ts";

const proxies = proxyRanges(["private", "198.51.100.0/24"]);

it.for([
  ["a stranger's list is ignored", "203.0.113.7:5000", "192.0.2.1", "203.0.113.7"],
  ["a proxy with no list is the visitor", "10.1.1.1:5000", null, "10.1.1.1"],
  ["what the visitor wrote is ignored", "10.1.1.1:5000", "127.0.0.1, 203.0.113.7", "203.0.113.7"],
  ["proxies are skipped", "10.1.1.1:1", "192.0.2.1,203.0.113.7, 198.51.100.9", "203.0.113.7"],
  ["a port is dropped", "[::1]:5000", "203.0.113.7:443", "203.0.113.7"],
  ["so are brackets", "[fc00::1]:5000", "[2001:DB8::1]:443", "2001:db8::1"],
  ["IPv4 on an IPv6 socket is IPv4", "[::ffff:10.1.1.1]:1", "::ffff:203.0.113.7", "203.0.113.7"],
  ["nonsense is not the proxy's address", "127.0.0.1:1", "192.0.2.1, hidden", "unknown"],
  ["an empty entry is not either", "127.0.0.1:1", "", "unknown"],
  ["a short form of loopback is nonsense", "10.1.1.1:1", "127.1", "unknown"],
])("%s", ([, peer, list, visitor]) => {
  expect(visitorBehind(describePeer(peer, proxies), list, proxies)).toBe(visitor);
});
