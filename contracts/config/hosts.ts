import type { Config } from "./config.ts";

/** A browser reaches a server on its own machine by either name. */
export const LOCAL_HOSTS = ["127.0.0.1", "localhost"];

/** The host of a URL as routes name it: in lower case, without the port or a final dot. */
export function hostOfUrl(url: string): string {
  return new URL(url).hostname.replace(/\.$/, "");
}

/** Every host that the config says visitors use. `*.shop.example` stands for the subdomains. */
export function visitorHosts({ edge, routes, rooms }: Config): string[] {
  const cookieDomains = Object.values(rooms).flatMap((room) => room.cookieDomain ?? []);
  const hosts = [
    ...(edge.url === undefined ? [] : [hostOfUrl(edge.url)]),
    ...edge.hosts,
    ...routes.flatMap((route) => route.host ?? []),
    ...cookieDomains.flatMap((domain) => [domain, `*.${domain}`]),
  ];
  const isLocal = hosts.some((host) => LOCAL_HOSTS.includes(host));
  return [...new Set(isLocal ? [...hosts, ...LOCAL_HOSTS] : hosts)];
}
