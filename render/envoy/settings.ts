// Builds the filter's JSON configuration, which the Wasm module parses when Envoy loads it.
import type { Config } from "../../contracts/config/config.ts";
import { hostOfUrl } from "../../contracts/config/hosts.ts";
import { passCookieName } from "../../contracts/config/rooms.ts";
import { namedRoutes } from "../../contracts/config/route-names.ts";
import { REPORT_PATH } from "../../contracts/messages/filter.ts";
import { hasInnerStar } from "../../contracts/paths/pattern.ts";
import { toAscii } from "../../contracts/paths/readings.ts";
import { versionOf } from "../../service/config/load.ts";
import type { LoadedConfig } from "../../service/service.ts";
import { forwardingSettings } from "./forwarding.ts";

export const ADMITTER_CLUSTER = "surgegate_admitter";

/** The host of `edge.origin`, if routes depend on the host and none of them names this one. */
export function originHost({ edge, routes }: Config): string | undefined {
  if (routes.every((route) => route.host === undefined)) return undefined;
  const host = edge.origin && hostOfUrl(edge.origin);
  return routes.some((route) => route.host === host) ? undefined : host;
}

function roomsInUse({ filter, routes, rooms }: Config): object {
  const used = Object.entries(rooms).filter(
    ([name]) => filter.requirePass && routes.some((route) => route.room === name),
  );
  const settings = used.map(([name, room]) => [
    name,
    { cookie: passCookieName(name, room), checkoutGraceMs: room.checkoutGraceMs },
  ]);
  return Object.fromEntries(settings);
}

function reportTarget(admitterUrl: string): object {
  const { host, pathname } = new URL(admitterUrl);
  return {
    cluster: ADMITTER_CLUSTER,
    authority: host,
    path: pathname.replace(/\/$/, "") + REPORT_PATH,
  };
}

/** A module that knows only format 1 would misread these routes, so they make it refuse to load. */
function formatOf({ routes }: Config): number {
  return routes.some((route) => route.methods !== undefined || hasInnerStar(route)) ? 2 : 1;
}

/** The settings that the admitter cannot update, so that changing them needs a new Envoy config. */
function fixedSettings(config: Config): object {
  const { requirePass } = config.filter;
  const names = namedRoutes(config.routes);
  return {
    format: formatOf(config),
    scope: "surgegate",
    originHost: originHost(config),
    routes: config.routes.map((route) => ({
      ...route,
      name: names.get(route),
      latencyP99: undefined,
      path: toAscii(route.path),
      room: requirePass ? route.room : undefined,
    })),
    rooms: roomsInUse(config),
  };
}

/**
 * The `configVersion` that a filter reports. It omits limits and mode, which the admitter updates.
 */
export function filterVersion({ config }: LoadedConfig): string {
  return versionOf([fixedSettings(config), forwardingSettings(config), config.edge.errorTexts]);
}

function commonSettings(loaded: LoadedConfig): object {
  const { mode, limits } = loaded.config;
  return { ...fixedSettings(loaded.config), configVersion: filterVersion(loaded), mode, ...limits };
}

export function filterSettings(loaded: LoadedConfig): object {
  const { admitter } = loaded.config;
  return { ...commonSettings(loaded), admitter: admitter && reportTarget(admitter.url) };
}

export function loggerSettings(loaded: LoadedConfig): object {
  return { role: "logger", ...commonSettings(loaded) };
}
