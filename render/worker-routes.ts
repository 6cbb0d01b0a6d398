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

/** Cloudflare's pattern `${host}${prefix}*`. */
interface Prefix {
  host: string;
  prefix: string;
}

const shareHosts = (one: string, other: string): boolean =>
  hostMatches(one, other) || hostMatches(other, one);

/**
 * The pattern that takes an ungated route off the Worker. An exact `core` path gets a final `*`,
 * because payments often have a query string. That also matches longer paths, so `keep` sends
 * back to the Worker those that lie below the path or have a gated route of their own.
 */
function exemptionOf(
  route: Route,
  host: string,
  gated: Prefix[],
): { skip: string; keep: Prefix[] } {
  const path = new URL(route.path, "https://host").pathname;
  const longer = gated.filter((it) => shareHosts(it.host, host) && it.prefix.startsWith(path));
  const canWiden =
    route.class === "core" && !/[*/]$/.test(path) && longer.every(({ prefix }) => prefix !== path);
  if (!canWiden) return { skip: host + path, keep: [] };
  return { skip: `${host}${path}*`, keep: [{ host, prefix: `${path}/` }, ...longer] };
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

  const exemptions = routes
    .filter((route, index) => canSkipWorker(route, routes.slice(0, index)))
    .flatMap((route) =>
      outermost
        .filter(({ prefix }) => prefixOf(route).startsWith(prefix))
        .filter(({ host }) => shareHosts(host, route.host ?? host))
        .map(({ host }) => exemptionOf(route, route.host ?? host, gated)),
    );
  const skipped = new Set(exemptions.map(({ skip }) => skip));
  const patternsOf = (prefixes: Prefix[]): string[] =>
    prefixes.map(({ host, prefix }) => `${host}${prefix}*`);
  const kept = patternsOf(exemptions.flatMap(({ keep }) => keep)).filter((it) => !skipped.has(it));
  return {
    patterns: [...new Set([...patternsOf(outermost), ...kept])],
    ungatedInside: [...skipped],
  };
}
