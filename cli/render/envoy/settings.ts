// What the filter is told. envoy-filter/assembly/settings/settings.ts reads it.
import type { Config } from "../../../contracts/config/config.ts";
import { passCookieName } from "../../../contracts/config/rooms.ts";
import { REPORT_PATH } from "../../../contracts/messages/filter.ts";
import type { LoadedConfig } from "../../../service/service.ts";

const FORMAT = 1;

export const ADMITTER_CLUSTER = "surgegate_admitter";

/** The name by which the Worker reaches Envoy, unless visitors use that name too. */
export function originHost({ edge, routes }: Config): string | undefined {
  const host = edge.origin && new URL(edge.origin).hostname.replace(/\.$/, "");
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

function reportTarget(admitterUrl: string, cluster: string): object {
  const { host, pathname } = new URL(admitterUrl);
  return { cluster, authority: host, path: pathname.replace(/\/$/, "") + REPORT_PATH };
}

function commonSettings({ config, version }: LoadedConfig): object {
  const { requirePass } = config.filter;
  return {
    format: FORMAT,
    scope: "surgegate",
    configVersion: version,
    mode: config.mode,
    originHost: originHost(config),
    routes: config.routes.map((route) => (requirePass ? route : { ...route, room: undefined })),
    rooms: roomsInUse(config),
    requestsPerSecond: config.limits.requestsPerSecond,
    perPass: config.limits.perPass,
  };
}

export function filterSettings(loaded: LoadedConfig, admitterCluster = ADMITTER_CLUSTER): object {
  const { admitter } = loaded.config;
  return {
    ...commonSettings(loaded),
    admitter: admitter && reportTarget(admitter.url, admitterCluster),
  };
}

export function loggerSettings(loaded: LoadedConfig): object {
  return { role: "logger", ...commonSettings(loaded) };
}
