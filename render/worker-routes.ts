import type { Config } from "../contracts/config/config.ts";
import type { Route } from "../contracts/config/routes.ts";
import {
  hasInnerStar,
  hostMatches,
  isGated,
  mayOverlap,
  patternOf,
} from "../contracts/paths/pattern.ts";

export interface WorkerRoutes {
  /** Cloudflare route patterns that send requests to the Worker. */
  patterns: string[];
  /** Patterns of core and open routes that lie inside those. Only a route with no Worker leaves them out. */
  ungatedInside: string[];
}

/** Cloudflare routes need a host in one of the account's zones. */
function zoneHost(url: string | undefined): string | undefined {
  const host = url === undefined ? "" : new URL(url).hostname;
  const isInZone = /\.[a-z][\w-]*$/.test(host) && !/\.(?:workers\.dev|localhost)$/.test(host);
  return isInZone ? host : undefined;
}

/** Only a pattern that ends in `*` matches a query string, and none may have an inner `*`. */
function prefixOf(route: Route): string {
  return new URL(patternOf(route).path.replace(/\*.*/, ""), "https://host").pathname;
}

/** Whether a Cloudflare pattern can name this route's requests without taking in a gated one. */
function canSkipWorker(route: Route, earlier: Route[]): boolean {
  if (isGated(route) || route.methods !== undefined || hasInnerStar(route)) return false;
  return !earlier.some((it) => isGated(it) && mayOverlap(patternOf(it), patternOf(route)));
}

/**
 * Routes only gated paths and `/.surgegate/` to the Worker, so that payments never depend on it.
 */
export function workerRoutes({ routes, edge }: Config): WorkerRoutes {
  const ownHosts = [zoneHost(edge.url), ...edge.hosts].filter((host) => host !== undefined);
  const gated = routes
    .filter((route) => route.room !== undefined)
    .flatMap((route) =>
      (route.host === undefined ? ownHosts : [route.host]).map((host) => ({
        host,
        prefix: prefixOf(route),
      })),
    );
  const hosts = [...ownHosts, ...gated.map(({ host }) => host)];
  const all = [...gated, ...hosts.map((host) => ({ host, prefix: "/.surgegate/" }))];
  const outermost = all.filter(
    (it) =>
      !all.some(
        ({ host, prefix }) =>
          host === it.host && prefix !== it.prefix && it.prefix.startsWith(prefix),
      ),
  );

  const ungatedInside = routes
    .filter((route, index) => canSkipWorker(route, routes.slice(0, index)))
    .flatMap((route) =>
      outermost
        .filter(({ prefix }) => prefixOf(route).startsWith(prefix))
        .filter(
          ({ host }) => hostMatches(host, route.host ?? host) || hostMatches(route.host, host),
        )
        .map(({ host }) => `${route.host ?? host}${new URL(route.path, "https://host").pathname}`),
    );
  return {
    patterns: [...new Set(outermost.map(({ host, prefix }) => `${host}${prefix}*`))],
    ungatedInside: [...new Set(ungatedInside)],
  };
}
