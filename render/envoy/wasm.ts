// Envoy loads the Wasm module twice: as an HTTP filter, and as an access logger that measures the
// latency of core requests, which skip the filter.
import type { Route } from "../../contracts/config/routes.ts";
import { literalPartOf, patternOf } from "../../contracts/paths/pattern.ts";
import type { LoadedConfig } from "../../service/service.ts";
import { filterSettings, loggerSettings } from "./settings.ts";

export const FILTER_NAME = "surgegate";

/** VMs with one id share their data. */
const VM_ID = "surgegate";

export const SECRET_NAMES = ["SURGEGATE_PASS_KEYS", "SURGEGATE_CONTROL_KEY"];

export const CONNECTION_MANAGER = "envoy.filters.network.http_connection_manager";

/** The off switch: with this key of Envoy's runtime at 0, no request meets the filter. */
export const WHILE_ENABLED = {
  runtime_key: "surgegate.enabled",
  default_value: { numerator: 100 },
};

/** The part of a bootstrap without which Envoy's admin interface cannot set that key. */
export const ADMIN_RUNTIME = { layered_runtime: { layers: [{ name: "admin", admin_layer: {} }] } };

export function typed(type: string, fields: object = {}): object {
  return { "@type": `type.googleapis.com/${type}`, ...fields };
}

function text(value: string): object {
  return typed("google.protobuf.StringValue", { value });
}

function vm(filename: string): object {
  return { vm_id: VM_ID, runtime: "envoy.wasm.runtime.v8", code: { local: { filename } } };
}

export function connectionManagerWith(fields: object): object {
  const type = "envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager";
  return { name: CONNECTION_MANAGER, typed_config: typed(type, fields) };
}

export function wasmFilter(loaded: LoadedConfig, wasmPath: string): object {
  const config = {
    name: "surgegate",
    // After a trap, the next request gets a new VM.
    failure_policy: "FAIL_RELOAD",
    vm_config: { ...vm(wasmPath), environment_variables: { host_env_keys: SECRET_NAMES } },
    configuration: text(JSON.stringify(filterSettings(loaded))),
  };
  const type = "envoy.extensions.filters.http.wasm.v3.Wasm";
  return { name: FILTER_NAME, typed_config: typed(type, { config }) };
}

function pathStartsWith(route: Route): object {
  const prefix = literalPartOf(patternOf(route)).path || "/";
  const header = { name: ":path", string_match: { prefix, ignore_case: true } };
  return { header_filter: { header } };
}

/** Empty when the config has no core route to measure. */
export function accessLoggers(loaded: LoadedConfig, wasmPath: string): object[] {
  const coreRoutes = loaded.config.routes.filter((route) => route.class === "core");
  const filters = coreRoutes.map(pathStartsWith);
  if (filters.length === 0) return [];

  const config = {
    name: "surgegate_logger",
    // A different VM configuration makes Envoy create a separate VM, which survives a filter crash.
    vm_config: { ...vm(wasmPath), configuration: text("logger") },
    configuration: text(JSON.stringify(loggerSettings(loaded))),
  };
  const type = "envoy.extensions.access_loggers.wasm.v3.WasmAccessLog";
  const filter = filters.length === 1 ? filters[0] : { or_filter: { filters } };
  return [{ name: "surgegate_logger", filter, typed_config: typed(type, { config }) }];
}
