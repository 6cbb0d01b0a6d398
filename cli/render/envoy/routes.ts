import type { Config } from "../../../contracts/config/config.ts";
import { coreMatches, gatedMatches, type RouteMatch, whenPlain } from "./matches.ts";
import { originHost } from "./settings.ts";
import { FILTER_NAME, typed } from "./wasm.ts";

/** Set this key of Envoy's runtime to 100, and no request meets the filter. */
const OFF_SWITCH = "surgegate.off";

/** Where requests go. With a pool of their own, gated requests cannot use up core's. */
export interface Pools {
  core: string;
  gated: string;
}

const WITHOUT_FILTER = {
  typed_per_filter_config: {
    [FILTER_NAME]: typed("envoy.config.route.v3.FilterConfig", { disabled: true }),
  },
};

// A timeout of 0 is none: how long an answer may take is the backend's to say. These two failures
// come before the backend has seen the request, so a retry cannot charge twice.
const FORWARDING = {
  timeout: "0s",
  retry_policy: { retry_on: "connect-failure,reset-before-request", num_retries: 2 },
};

/** The off switch, then the config's routes in their order. Other paths match none of them. */
export function envoyRoutes(config: Config, pools: Pools): object[] {
  const origin = originHost(config);
  const toCore = { cluster: pools.core, ...FORWARDING };
  const toGated = { cluster: pools.gated, timeout: "0s", idle_timeout: "60s" };

  const core = (match: RouteMatch): object[] => [
    { name: "surgegate_core", match: whenPlain(match), route: toCore, ...WITHOUT_FILTER },
    // Such as /pay/../sale. The filter passes it unless a reading is gated.
    { name: "surgegate_unplain", match, route: toCore },
  ];
  const gated = (match: RouteMatch): object => ({ name: "surgegate_gated", match, route: toGated });
  const routes = config.routes.flatMap((route) =>
    route.class === "core"
      ? coreMatches(route, origin).flatMap(core)
      : gatedMatches(route, origin).map(gated),
  );
  const whenOff = { runtime_key: OFF_SWITCH, default_value: { numerator: 0 } };
  const offMatch = { prefix: "/", runtime_fraction: whenOff };
  return [{ name: "surgegate_off", match: offMatch, route: toCore, ...WITHOUT_FILTER }, ...routes];
}

export function catchAllRoute(pools: Pools): object {
  return {
    name: "surgegate_open",
    match: { prefix: "/" },
    route: { cluster: pools.core, ...FORWARDING },
  };
}
