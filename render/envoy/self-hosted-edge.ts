// With a self-hosted edge, Envoy does what Cloudflare's routes do: it sends the rooms' paths and
// /.surgegate/ to the Worker, and nothing else. The Worker sends a request back under the host of
// `edge.origin`, and only then does it meet the filter.
import type { Config } from "../../contracts/config/config.ts";
import { FORWARDING_FILTER } from "./forwarding.ts";
import type { Match } from "./matches.ts";
import { FILTER_NAME, typed } from "./wasm.ts";

export const EDGE_CLUSTER = "surgegate_edge";

export const EDGE_PATHS: Match = {
  path: "/.surgegate",
  isPrefix: true,
  ignoresCase: false,
  headers: [],
};

/** These failures come before the edge has seen the request. The retries cover a short restart. */
const RETRY_POLICY = {
  retry_on: "connect-failure,reset-before-request",
  num_retries: 5,
  retry_back_off: { base_interval: "0.25s", max_interval: "1s" },
};

/** The route that takes visitors' requests to the edge, or none if the edge is not self-hosted. */
export function toEdge(edge: Config["edge"], match: Match): { match: Match }[] {
  if (edge.selfHosted?.url === undefined || edge.origin === undefined) return [];
  const isFromVisitor = { name: ":authority", exact: new URL(edge.origin).host, isNegated: true };
  const filterOff = typed("envoy.config.route.v3.FilterConfig", { disabled: true });
  const route = {
    name: "edge",
    match: { ...match, headers: [...match.headers, isFromVisitor] },
    route: { cluster: EDGE_CLUSTER, timeout: "0s", retry_policy: RETRY_POLICY },
    metadata: { filter_metadata: { [FORWARDING_FILTER]: { to_edge: true } } },
    typed_per_filter_config: { [FILTER_NAME]: filterOff },
  };
  return [route];
}
