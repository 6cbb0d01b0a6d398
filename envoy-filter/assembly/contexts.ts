// The plugins and requests that Envoy has created in this VM. The ABI has a callback for the end of
// a context, but each callback costs 1% of a request. So a request is removed when it is logged,
// and a plugin when it stops ticking.
import { Plugin } from "./plugin";
import { Stream } from "./stream";

/** Bounds memory if Envoy ever ends requests without logging them. A worker holds far fewer. */
const MAX_STREAMS = 500_000;

/** All live plugins tick at the same pace, so one that misses this many ticks has been unloaded. */
const MISSED_TICKS_TO_REMOVE = 20;

export const plugins = new Map<u32, Plugin>();
export const streams = new Map<u32, Stream>();

export function openStream(id: u32, plugin: Plugin): void {
  if (streams.size >= MAX_STREAMS) streams.clear();
  streams.set(id, new Stream(plugin));
}

/**
 * Removes the plugins that Envoy no longer ticks. It counts ticks and not time, so that a stalled
 * process removes no live plugin.
 */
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
