// An EnvoyPatchPolicy, since an EnvoyExtensionPolicy can neither reload a VM after a trap, nor load
// an access logger, nor name the admitter's cluster.
import type { Config } from "../../contracts/config/config.ts";
import { moduleVolumes, proxyContainer } from "./kubernetes.ts";
import type { Pieces } from "./pieces.ts";
import { ADMITTER_CLUSTER } from "./settings.ts";
import { CONNECTION_MANAGER } from "./wasm.ts";

const API_VERSION = "gateway.envoyproxy.io/v1alpha1";

/** One in each filter chain: an https listener has a chain for each host name. */
const EACH_MANAGER = `..filters[?(@.name=="${CONNECTION_MANAGER}")].typed_config`;

function addToListener(name: string, path: string, value: object): object {
  const type = "type.googleapis.com/envoy.config.listener.v3.Listener";
  return { type, name, operation: { op: "add", jsonPath: EACH_MANAGER, path, value } };
}

function addCluster(value: object): object {
  const type = "type.googleapis.com/envoy.config.cluster.v3.Cluster";
  return { type, name: ADMITTER_CLUSTER, operation: { op: "add", path: "", value } };
}

export function patchPolicy({ filter }: Config, listeners: string[], pieces: Pieces): object {
  const { namespace, gateway, gatewayClass } = filter.envoyGateway;
  // With mergeGateways, Envoy Gateway ignores a policy that targets a Gateway.
  const target =
    gatewayClass === undefined
      ? { kind: "Gateway", name: gateway }
      : { kind: "GatewayClass", name: gatewayClass };
  const listenerPatches = listeners.flatMap((listener) => [
    ...pieces.httpFilters.map((httpFilter, index) =>
      addToListener(listener, `http_filters/${index}`, httpFilter),
    ),
    ...pieces.accessLoggers.map((logger) => addToListener(listener, "access_log/-", logger)),
    addToListener(listener, "local_reply_config", pieces.localReplies),
  ]);
  return {
    apiVersion: API_VERSION,
    kind: "EnvoyPatchPolicy",
    metadata: { name: "surgegate", namespace },
    spec: {
      targetRef: { group: "gateway.networking.k8s.io", ...target },
      type: "JSONPatch",
      jsonPatches: [...pieces.clusters.map(addCluster), ...listenerPatches],
    },
  };
}

export function envoyProxy({ filter }: Config): object {
  const envoyDeployment = {
    container: proxyContainer(filter.secretName),
    pod: { volumes: moduleVolumes },
  };
  return {
    apiVersion: API_VERSION,
    kind: "EnvoyProxy",
    metadata: { name: "surgegate", namespace: filter.envoyGateway.namespace },
    spec: {
      ...(filter.envoyGateway.gatewayClass !== undefined && { mergeGateways: true }),
      provider: { type: "Kubernetes", kubernetes: { envoyDeployment } },
    },
  };
}
