// What Envoy calls: the exports of the proxy-wasm ABI 0.2.1. A context is a plugin or a request.
import "./abort";
import { isNewestOfItsScope, openStream, plugins, removeStalePlugins, streams } from "./contexts";
import { collectGarbageIfDue } from "./host/garbage-collection";
import * as host from "./host/host";
import { Plugin } from "./plugin";
import { Settings } from "./settings/settings";

const TICK_MS = 100;
const CONTINUE: u32 = 0;
const STOP: u32 = 1;

export function proxy_abi_version_0_2_1(): void {}

export function proxy_on_memory_allocate(size: usize): usize {
  return host.allocateHostResult(size);
}

export function proxy_on_context_create(id: u32, pluginId: u32): void {
  if (plugins.has(pluginId)) openStream(id, plugins.get(pluginId));
}

/** Envoy also calls this in a temporary VM to check a config, so it writes no shared data. */
export function proxy_on_configure(id: u32, size: u32): bool {
  const settings = new Settings(host.readBuffer(host.HostBuffer.PluginConfiguration, size));
  if (settings.problem !== "") {
    host.logError(`the settings are rejected: ${settings.problem}`);
    return false;
  }
  plugins.set(id, new Plugin(settings, host.monotonicMs()));
  host.tickEvery(TICK_MS);
  return true;
}

export function proxy_on_tick(id: u32): void {
  if (!plugins.has(id)) return;
  const plugin = plugins.get(id);
  removeStalePlugins(plugin);
  plugin.onTick(host.monotonicMs(), isNewestOfItsScope(plugin));
  collectGarbageIfDue(streams.size);
}

export function proxy_on_http_call_response(
  id: u32,
  _call: u32,
  _headers: u32,
  bodySize: u32,
  _trailers: u32,
): void {
  if (plugins.has(id)) plugins.get(id).onReportAnswered(bodySize, host.monotonicMs());
}

export function proxy_on_request_headers(id: u32, _headers: u32, isLast: bool): u32 {
  const shouldContinue = !streams.has(id) || streams.get(id).onHeaders(isLast);
  collectGarbageIfDue(streams.size);
  return shouldContinue ? CONTINUE : STOP;
}

export function proxy_on_request_body(id: u32, _size: u32, isLast: bool): u32 {
  if (isLast && streams.has(id)) streams.get(id).onUploaded();
  return CONTINUE;
}

/** In a request with trailers no piece of the body is marked as last, so they end the upload. */
export function proxy_on_request_trailers(id: u32, _trailers: u32): u32 {
  return proxy_on_request_body(id, 0, true);
}

/** Called when a request has ended. In the access logger's VM, `id` is the plugin's own. */
export function proxy_on_log(id: u32): void {
  if (streams.has(id)) {
    streams.get(id).onEnd();
    streams.delete(id);
  } else if (plugins.has(id)) {
    plugins.get(id).onAccessLog();
    collectGarbageIfDue(streams.size);
  }
}
