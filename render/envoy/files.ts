import { hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { packageFile } from "../../service/package-file.ts";
import type { LoadedConfig } from "../../service/service.ts";
import { renderEnvoy } from "./bootstrap.ts";
import { envoyProxy, patchPolicy } from "./envoy-gateway.ts";
import { envoyFilter, gatewayPatch } from "./istio.ts";
import { moduleConfigMap, MOUNTED_WASM } from "./kubernetes.ts";
import { envoyPieces, switchedOffPieces } from "./pieces.ts";
import { ADMIN_RUNTIME } from "./wasm.ts";
import { yamlFile } from "./yaml.ts";

type Files = Record<string, string | Uint8Array>;

/** No policy is rendered with guessed listeners, because any that it missed would check no pass. */
const NO_LISTENERS =
  "# Nothing to apply yet. Name every listener of the Gateway in surgegate.yaml, under\n" +
  "# filter.envoyGateway.listeners, and render again.\n";

function envoyFiles(loaded: LoadedConfig): Files {
  const wasmPath = loaded.config.filter.wasmPath ?? "filter.wasm";
  const { httpFilters, accessLoggers, clusters, localReplies } = envoyPieces(loaded, wasmPath);
  const under = (list: string): string => `Paste this into ${list}.`;
  return {
    "envoy/envoy.yaml": renderEnvoy(loaded, { wasmPath }),
    "envoy/pieces/http-filters.yaml": yamlFile(
      under("your connection manager's http_filters, first"),
      httpFilters,
    ),
    "envoy/pieces/access-log.yaml": yamlFile(
      under("your connection manager's access_log"),
      accessLoggers,
    ),
    "envoy/pieces/clusters.yaml": yamlFile(under("your clusters"), clusters),
    "envoy/pieces/local-replies.yaml": yamlFile(under("your connection manager"), {
      local_reply_config: localReplies,
    }),
    "envoy/pieces/runtime.yaml": yamlFile(
      under("the top level of your config, unless it has an admin_layer"),
      ADMIN_RUNTIME,
    ),
  };
}

function kubernetesFiles(loaded: LoadedConfig, wasm: Buffer, sha256: string): Files {
  const { config } = loaded;
  const pieces = envoyPieces(loaded, MOUNTED_WASM);
  const module = (namespace: string): string =>
    yamlFile("Step 1: the filter's code. Apply it.", moduleConfigMap(namespace, wasm, sha256));
  const { listeners } = config.filter.envoyGateway;
  const lastStep = "Step 3: apply this once every proxy has restarted with step 2.";
  const off = switchedOffPieces(config);
  const offStep =
    "Apply this to switch the filter off, and ../3-filter.yaml to switch it on again.";
  return {
    "istio/1-module.yaml": module(config.filter.istio.namespace),
    "istio/2-gateway-patch.yaml": yamlFile(
      "Step 2: kubectl patch the gateway's Deployment with this file.",
      gatewayPatch(config),
    ),
    "istio/3-filter.yaml": yamlFile(lastStep, envoyFilter(config, pieces)),
    "istio/off/filter.yaml": yamlFile(offStep, envoyFilter(config, off)),
    "envoy-gateway/1-module.yaml": module(config.filter.envoyGateway.proxyNamespace),
    "envoy-gateway/2-proxy.yaml": yamlFile(
      config.filter.envoyGateway.gatewayClass === undefined
        ? "Step 2: name this in the Gateway's infrastructure.parametersRef, or merge it into yours."
        : "Step 2: merge this into the EnvoyProxy that the GatewayClass's parametersRef names.",
      envoyProxy(config),
    ),
    "envoy-gateway/3-filter.yaml": listeners
      ? yamlFile(lastStep, patchPolicy(config, listeners, pieces))
      : NO_LISTENERS,
    "envoy-gateway/off/filter.yaml": listeners
      ? yamlFile(offStep, patchPolicy(config, listeners, off))
      : NO_LISTENERS,
  };
}

/** All that `surgegate render` writes for Envoy, Istio and Envoy Gateway, by relative path. */
export async function renderEnvoyFiles(loaded: LoadedConfig): Promise<Files> {
  const wasm = await readFile(packageFile("dist/filter.wasm"));
  const sha256 = hash("sha256", wasm);
  return {
    "envoy/filter.wasm": wasm,
    "envoy/filter.wasm.sha256": `${sha256}  filter.wasm\n`,
    ...envoyFiles(loaded),
    ...kubernetesFiles(loaded, wasm, sha256),
  };
}
