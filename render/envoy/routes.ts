// The routes of a whole envoy.yaml.
import type { Config } from "../../contracts/config/config.ts";
import type { Route } from "../../contracts/config/routes.ts";
import { isGated } from "../../contracts/paths/pattern.ts";
import {
  gatedMatches,
  hasNoOverride,
  type HeaderTest,
  isPlain,
  type Match,
  ungatedMatches,
} from "./matches.ts";
import { EDGE_PATHS, toEdge } from "./self-hosted-edge.ts";
import { originHost } from "./settings.ts";
import { FILTER_NAME, typed, WHILE_ENABLED } from "./wasm.ts";

/** With a connection pool of their own, gated requests cannot use up core's. */
export const CORE_CLUSTER = "backend";
export const GATED_CLUSTER = "backend_gated";

const TO_CORE = {
  cluster: CORE_CLUSTER,
  // Zero turns the timeout off, so the backend decides how long an answer may take.
  timeout: "0s",
  // These two failures come before the backend has seen the request, so no retry charges twice.
  retry_policy: { retry_on: "connect-failure,reset-before-request", num_retries: 2 },
};
const TO_GATED = { cluster: GATED_CLUSTER, timeout: "0s" };

const EVERYTHING: Match = { path: "", isPrefix: true, ignoresCase: false, headers: [] };

function headerMatcher({ name, regex, exact, isNegated }: HeaderTest): object {
  const negation = isNegated ? { invert_match: true, treat_missing_header_as_empty: true } : {};
  const test = exact === undefined ? { safe_regex: { regex } } : { exact };
  return { name, string_match: test, ...negation };
}

function routeMatch({ path, isPrefix, ignoresCase, headers }: Match): object {
  const prefix = path === "" ? { prefix: "/" } : { path_separated_prefix: path };
  return {
    ...(isPrefix ? prefix : { path }),
    case_sensitive: ignoresCase ? false : undefined,
    headers: headers.length > 0 ? headers.map(headerMatcher) : undefined,
  };
}

function withFilter(name: string, match: Match, route: object): object {
  return { name, match: { ...routeMatch(match), runtime_fraction: WHILE_ENABLED }, route };
}

function withoutFilter(name: string, match: Match): object {
  const off = { [FILTER_NAME]: typed("envoy.config.route.v3.FilterConfig", { disabled: true }) };
  return { name, match: routeMatch(match), route: TO_CORE, typed_per_filter_config: off };
}

function ungatedRoutes(route: Route, match: Match): object[] {
  const headers = [...match.headers, ...hasNoOverride(route), isPlain];
  return [
    withoutFilter(route.class, { ...match, headers }),
    // An ambiguous path, such as /pay/../sale, goes to the filter, which checks every reading.
    withFilter(`${route.class}_unplain`, match, TO_CORE),
  ];
}

/** The edge's own paths. They ignore the off switch, so that open waiting pages keep working. */
function edgeRoutes({ edge }: Config): object[] {
  return toEdge(edge, EDGE_PATHS).map((it) => ({ ...it, match: routeMatch(it.match) }));
}

function gatedRoutes({ edge }: Config, route: Route, match: Match): object[] {
  const throughEdge = (route.room === undefined ? [] : toEdge(edge, match)).map((it) => ({
    ...it,
    match: { ...routeMatch(it.match), runtime_fraction: WHILE_ENABLED },
  }));
  return [...throughEdge, withFilter("gated", match, TO_GATED)];
}

export function envoyRoutes(config: Config): object[] {
  const origin = originHost(config);
  const configured = config.routes.flatMap((route) =>
    isGated(route)
      ? gatedMatches(route, origin).flatMap((match) => gatedRoutes(config, route, match))
      : ungatedMatches(route, origin).flatMap((match) => ungatedRoutes(route, match)),
  );
  return [
    ...edgeRoutes(config),
    ...configured,
    withFilter("other", EVERYTHING, TO_CORE),
    withoutFilter("switched_off", EVERYTHING),
  ];
}
