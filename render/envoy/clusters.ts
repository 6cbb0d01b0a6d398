import { isIP } from "node:net";
import type { Config } from "../../contracts/config/config.ts";
import { CORE_CLUSTER, GATED_CLUSTER } from "./routes.ts";
import { EDGE_CLUSTER } from "./self-hosted-edge.ts";
import { ADMITTER_CLUSTER } from "./settings.ts";
import { typed } from "./wasm.ts";

const HTTP_OPTIONS = "envoy.extensions.upstreams.http.v3.HttpProtocolOptions";

/** Envoy has no value for "no limit", and its defaults would refuse core at 1,024. */
const UNLIMITED = 1_000_000_000;

const CORE_LIMITS = {
  max_connections: UNLIMITED,
  max_pending_requests: UNLIMITED,
  max_requests: UNLIMITED,
  max_retries: UNLIMITED,
};

/** Bounded, so that gated requests to a stalled backend cannot take all of Envoy's sockets. */
const GATED_LIMITS = { max_connections: 8192, max_pending_requests: 8192, max_requests: 16384 };

/** The edge holds at most 19,660 streams and sockets, so these leave room for 8,192 requests. */
const EDGE_LIMITS = {
  ...GATED_LIMITS,
  max_connections: 28_000,
  max_requests: 36_000,
  max_retries: 1024,
};

function tls(host: string, caFile: string): object {
  const isAddress = isIP(host) !== 0;
  const name = { san_type: isAddress ? "IP_ADDRESS" : "DNS", matcher: { exact: host } };
  const validation = { trusted_ca: { filename: caFile }, match_typed_subject_alt_names: [name] };
  return {
    name: "envoy.transport_sockets.tls",
    typed_config: typed("envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext", {
      sni: isAddress ? undefined : host,
      common_tls_context: {
        tls_params: { tls_maximum_protocol_version: "TLSv1_3" },
        validation_context: validation,
      },
    }),
  };
}

export function socketAddress(address: string, port: number): object {
  return { socket_address: { address, port_value: port } };
}

function cluster(name: string, url: string, caFile: string): object {
  const { protocol, hostname, port } = new URL(url);
  const host = hostname.replace(/^\[|\]$/g, "");
  const isSecure = protocol === "https:";
  const address = socketAddress(host, Number(port || (isSecure ? 443 : 80)));
  const discovery = isIP(host)
    ? { type: "STATIC" }
    : { type: "STRICT_DNS", dns_lookup_family: "V4_PREFERRED" };
  return {
    name,
    ...discovery,
    connect_timeout: "10s",
    load_assignment: {
      cluster_name: name,
      endpoints: [{ lb_endpoints: [{ endpoint: { address } }] }],
    },
    transport_socket: isSecure ? tls(host, caFile) : undefined,
    typed_extension_protocol_options: {
      [HTTP_OPTIONS]: typed(HTTP_OPTIONS, {
        // Many servers close an idle connection after 5 s. A request that races that close fails.
        common_http_protocol_options: { idle_timeout: "4s" },
        explicit_http_config: { http_protocol_options: {} },
      }),
    },
  };
}

export function backendClusters(url: string, caFile: string): object[] {
  return [
    { ...cluster(CORE_CLUSTER, url, caFile), circuit_breakers: { thresholds: [CORE_LIMITS] } },
    { ...cluster(GATED_CLUSTER, url, caFile), circuit_breakers: { thresholds: [GATED_LIMITS] } },
  ];
}

/** Empty without a self-hosted edge. Envoy serves core paths before the edge's name resolves. */
export function edgeClusters({ edge, filter }: Config): object[] {
  const url = edge.selfHosted?.url;
  if (url === undefined) return [];
  const options = { wait_for_warm_on_init: false, circuit_breakers: { thresholds: [EDGE_LIMITS] } };
  return [{ ...cluster(EDGE_CLUSTER, url, filter.caFile), ...options }];
}

/** Empty when the config names no admitter. */
export function admitterClusters({ admitter, filter }: Config): object[] {
  if (admitter === undefined) return [];
  // Envoy starts to serve without waiting for the admitter's name to resolve.
  return [
    { ...cluster(ADMITTER_CLUSTER, admitter.url, filter.caFile), wait_for_warm_on_init: false },
  ];
}
