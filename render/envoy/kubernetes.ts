// What Istio's and Envoy Gateway's proxies both need: the module on disk, and the secrets.
import { SECRET_NAMES } from "./wasm.ts";

const MODULE_FOLDER = "/etc/surgegate";
const MODULE_NAME = "surgegate-filter";

export const MOUNTED_WASM = `${MODULE_FOLDER}/filter.wasm`;

export function moduleConfigMap(namespace: string, wasm: Buffer, sha256: string): object {
  return {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: MODULE_NAME, namespace, annotations: { "surgegate/sha256": sha256 } },
    binaryData: { "filter.wasm": wasm.toString("base64") },
  };
}

export const moduleVolumes = [{ name: MODULE_NAME, configMap: { name: MODULE_NAME } }];

/**
 * The keys are optional so that a proxy can start without them. It then serves only ungated routes.
 */
export function proxyContainer(secretName: string): object {
  return {
    env: SECRET_NAMES.map((name) => ({
      name,
      valueFrom: { secretKeyRef: { name: secretName, key: name, optional: true } },
    })),
    volumeMounts: [{ name: MODULE_NAME, mountPath: MODULE_FOLDER, readOnly: true }],
  };
}
