import type { LoadedConfig } from "../../service/service.ts";
import { admitterClusters, backendClusters, edgeClusters, socketAddress } from "./clusters.ts";
import { forwardingFilter } from "./forwarding.ts";
import { localReplies } from "./local-replies.ts";
import { envoyRoutes } from "./routes.ts";
import {
  accessLoggers,
  ADMIN_RUNTIME,
  connectionManagerWith,
  SECRET_NAMES,
  typed,
  wasmFilter,
} from "./wasm.ts";
import { yamlFile } from "./yaml.ts";

export interface EnvoyOptions {
  /** These three default to `filter.listen`. The admin interface is always on loopback. */
  host?: string;
  port?: number;
  adminPort?: number;
  /** As Envoy will find it: absolute, or from its working folder. */
  wasmPath?: string;
}

const DEFAULT_BACKEND = "http://127.0.0.1:9000";

function connectionManager(loaded: LoadedConfig, wasmPath: string): object {
  const routes = envoyRoutes(loaded.config);
  const router = typed("envoy.extensions.filters.http.router.v3.Router");
  return connectionManagerWith({
    stat_prefix: "ingress",
    // Envoy obeys x-envoy headers from internal clients. This stops a client from posing as one.
    use_remote_address: true,
    // These two keep the X-Forwarded headers unchanged, because the forwarding filter checks them.
    xff_num_trusted_hops: 1,
    skip_xff_append: true,
    // An nginx in front speaks HTTP/1.0 unless it is told otherwise.
    http_protocol_options: { accept_http_10: true },
    request_headers_timeout: "30s",
    upgrade_configs: [{ upgrade_type: "websocket" }],
    http_filters: [
      wasmFilter(loaded, wasmPath),
      forwardingFilter(loaded.config),
      { name: "envoy.filters.http.router", typed_config: router },
    ],
    access_log: accessLoggers(loaded, wasmPath),
    local_reply_config: localReplies(loaded.config),
    route_config: { name: "site", virtual_hosts: [{ name: "site", domains: ["*"], routes }] },
  });
}

/**
 * A whole Envoy config: one listener in front of `config.backend`.
 *
 * @example renderEnvoy(loaded, { host: "0.0.0.0", wasmPath: "/etc/envoy/filter.wasm" })
 */
export function renderEnvoy(loaded: LoadedConfig, options: EnvoyOptions = {}): string {
  const { config } = loaded;
  const { listen } = config.filter;
  const { host = listen.host, port = listen.port, adminPort = listen.adminPort } = options;
  const manager = connectionManager(loaded, options.wasmPath ?? "dist/filter.wasm");
  const listener = {
    name: "ingress",
    address: socketAddress(host, port),
    filter_chains: [{ filters: [manager] }],
  };
  const backends = backendClusters(config.backend ?? DEFAULT_BACKEND, config.filter.caFile);
  return yamlFile(`Envoy needs ${SECRET_NAMES.join(" and ")} in its environment.`, {
    admin: { address: socketAddress("127.0.0.1", adminPort) },
    ...ADMIN_RUNTIME,
    static_resources: {
      listeners: [listener],
      clusters: [...backends, ...edgeClusters(config), ...admitterClusters(config)],
    },
  });
}
