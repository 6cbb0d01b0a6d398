import { packageFile } from "../service/package-file.ts";
import type { LoadedConfig } from "../service/service.ts";
import { renderEnvoy } from "./envoy/bootstrap.ts";

/** The config of an Envoy on this machine, which loads the filter from where we are installed. */
export function renderLocalEnvoy(
  loaded: LoadedConfig,
  ports: { port: number; adminPort: number },
): string {
  return renderEnvoy(loaded, { ...ports, wasmPath: packageFile("dist/filter.wasm") });
}
