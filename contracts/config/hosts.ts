import type { Config } from "./config.ts";

/** The host of a URL as routes name it: in lower case, without the port or a final dot. */
export function hostOfUrl(url: string): string {
  return new URL(url).hostname.replace(/\.$/, "");
}

/** Every host that the config says visitors use. `*.shop.example` stands for the subdomains. */
export function visitorHosts({ edge, routes }: Config): string[] {
  const hosts = [
    ...(edge.url === undefined ? [] : [hostOfUrl(edge.url)]),
    ...edge.hosts,
    ...routes.flatMap((route) => route.host ?? []),
  ];
  // A browser on the same machine reaches a local edge by either name.
  const localNames = ["127.0.0.1", "localhost"];
  const isLocal = hosts.some((host) => localNames.includes(host));
  return [...new Set(isLocal ? [...hosts, ...localNames] : hosts)];
}
