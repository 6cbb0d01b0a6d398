// An EnvoyFilter, since a WasmPlugin can neither leave paths out nor load an access logger.
import type { Config } from "../../contracts/config/config.ts";
import { moduleVolumes, proxyContainer } from "./kubernetes.ts";
import type { Pieces } from "./pieces.ts";
import { CONNECTION_MANAGER, connectionManagerWith } from "./wasm.ts";

const IN_GATEWAY = { context: "GATEWAY" };
const IN_MANAGER = {
  ...IN_GATEWAY,
  listener: { filterChain: { filter: { name: CONNECTION_MANAGER } } },
};

function patch(applyTo: string, match: object, operation: string, value: object): object {
  return { applyTo, match, patch: { operation, value } };
}

export function envoyFilter({ filter }: Config, pieces: Pieces): object {
  const { namespace, selector } = filter.istio;
  const manager = connectionManagerWith({
    access_log: pieces.accessLoggers,
    local_reply_config: pieces.localReplies,
  });
  return {
    apiVersion: "networking.istio.io/v1alpha3",
    kind: "EnvoyFilter",
    metadata: { name: "surgegate", namespace },
    spec: {
      workloadSelector: { labels: selector },
      configPatches: [
        // INSERT_FIRST puts each filter before the previous one, so the list is reversed.
        ...pieces.httpFilters
          .toReversed()
          .map((httpFilter) => patch("HTTP_FILTER", IN_MANAGER, "INSERT_FIRST", httpFilter)),
        patch("NETWORK_FILTER", IN_MANAGER, "MERGE", manager),
        ...pieces.clusters.map((cluster) => patch("CLUSTER", IN_GATEWAY, "ADD", cluster)),
      ],
    },
  };
}

/** A strategic merge patch for the gateway's Deployment. */
export function gatewayPatch({ filter }: Config): object {
  const containers = [{ name: "istio-proxy", ...proxyContainer(filter.secretName) }];
  return { spec: { template: { spec: { containers, volumes: moduleVolumes } } } };
}
