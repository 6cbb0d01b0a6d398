// The plugins and requests that Envoy has created in this VM. The ABI has a callback for the end of
// a context, but each call into Wasm costs 1% of a request, so their ends are noticed in other ways.
import { Plugin } from "./plugin";
import { Stream } from "./stream";

/** Far more than a worker holds. It is reached only if Envoy ends requests without logging them. */
const MAX_STREAMS = 500_000;

/** A live plugin ticks once for each tick of any other. */
const MISSED_TICKS_TO_REMOVE = 20;

export const plugins = new Map<u32, Plugin>();
export const streams = new Map<u32, Stream>();

export function openStream(id: u32, plugin: Plugin): void {
  if (streams.size >= MAX_STREAMS) streams.clear();
  streams.set(id, new Stream(plugin));
}

/** Forgets the plugins that Envoy has stopped ticking. A stalled process retires none. */
export function removeStalePlugins(ticking: Plugin): void {
  ticking.missedTicks = 0;
  const ids = plugins.keys();
  for (let i = 0; i < ids.length; i++) {
    const plugin = plugins.get(ids[i]);
    if (plugin === ticking || ++plugin.missedTicks < MISSED_TICKS_TO_REMOVE * plugins.size)
      continue;
    plugin.flush();
    plugins.delete(ids[i]);
  }
}

export function isNewestOfItsScope(plugin: Plugin): bool {
  const oldestFirst = plugins.values();
  for (let i = oldestFirst.indexOf(plugin) + 1; i < oldestFirst.length; i++) {
    if (oldestFirst[i].settings.scope === plugin.settings.scope) return false;
  }
  return true;
}
