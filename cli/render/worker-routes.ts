import type { Config } from "../../contracts/config/config.ts";
import type { Route } from "../../contracts/config/routes.ts";
import { hostMatches, patternOf } from "../../contracts/paths/pattern.ts";

export interface WorkerRoutes {
  /** Cloudflare route patterns that send requests to the Worker. */
  patterns: string[];
  /** Patterns of core routes that lie inside those. Only a route with no Worker leaves them out. */
  coreInside: string[];
}

/** Cloudflare routes need a host in one of the account's zones. */
function zoneHost(url: string | undefined): string | undefined {
  const host = url === undefined ? "" : new URL(url).hostname;
  const isInZone = /\.[a-z][\w-]*$/.test(host) && !/\.(?:workers\.dev|localhost)$/.test(host);
  return isInZone ? host : undefined;
}

/** Only a pattern that ends in `*` matches a query string, so every one is a prefix. */
function prefixOf(route: Route): string {
  return new URL(patternOf(route).path, "https://host").pathname;
}

/** The Worker is sent the paths of rooms and its own, so payments never depend on it. */
export function workerRoutes({ routes, edge }: Config): WorkerRoutes {
  const ownHost = zoneHost(edge.url);
  const gated = routes.flatMap((route) => {
    const host = route.host ?? ownHost;
    return route.room === undefined || host === undefined
      ? []
      : [{ host, prefix: prefixOf(route) }];
  });
  const hosts = [ownHost, ...gated.map(({ host }) => host)].filter((host) => host !== undefined);
  const all = [...gated, ...hosts.map((host) => ({ host, prefix: "/.surgegate/" }))];
  const outermost = all.filter(
    (it) =>
      !all.some(
        ({ host, prefix }) =>
          host === it.host && prefix !== it.prefix && it.prefix.startsWith(prefix),
      ),
  );

  const coreInside = routes
    .filter((route) => route.class === "core")
    .flatMap((core) =>
      outermost
        .filter(({ prefix }) => prefixOf(core).startsWith(prefix))
        .filter(({ host }) => hostMatches(host, core.host ?? host) || hostMatches(core.host, host))
        .map(({ host }) => `${core.host ?? host}${new URL(core.path, "https://host").pathname}`),
    );
  return {
    patterns: [...new Set(outermost.map(({ host, prefix }) => `${host}${prefix}*`))],
    coreInside: [...new Set(coreInside)],
  };
}
