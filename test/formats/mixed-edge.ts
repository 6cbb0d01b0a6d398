// A release's Worker and today's in one workerd, sharing their Durable Objects as during a deploy.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { build } from "esbuild";
import { Miniflare } from "miniflare";
import { COMPATIBILITY_DATE, OBJECT_CLASSES } from "../../edge-worker/index.ts";
import { renderWorker } from "../../render/worker.ts";
import { freePort, urlOf } from "../../tools/programs/ports.ts";
import { loadedConfig, secrets } from "../support/fixtures.ts";

/** A room for each test, so that they do not affect one another. */
const ROOMS = ["line", "controls", "sockets", "passes", "newer"];

export const MIXED_CONFIG = {
  routes: ROOMS.map((room) => ({ path: `/${room}/*`, class: "browse", room })),
  rooms: Object.fromEntries(ROOMS.map((room) => [room, {}])),
  edge: { shards: 1 },
};

/** The code of the release's Worker and of today's, both forwarding to `origin`. */
export async function workersOf(release, origin) {
  const read = (name) => readFileSync(join(import.meta.dirname, "releases", release, name));
  const settings = JSON.parse(read("worker-settings.json").toString());
  settings.edge.origin = origin;
  const { outputFiles } = await build({
    stdin: { contents: gunzipSync(read("worker.js.gz")), resolveDir: import.meta.dirname },
    bundle: true,
    write: false,
    format: "esm",
    conditions: ["workerd"],
    external: ["cloudflare:workers"],
    define: { SURGEGATE_SETTINGS: JSON.stringify(settings) },
  });
  const today = loadedConfig({ ...MIXED_CONFIG, edge: { ...MIXED_CONFIG.edge, origin } });
  return { old: outputFiles[0].text, new: (await renderWorker(today))["worker.js"] };
}

/** `owners` says whose code each binding's objects run, as in `{ ROOMS: "old", ... }`. */
export async function startMixedEdge(code, owners) {
  const texts = Object.entries(secrets).map(([name, value]) => [name, { type: "text", value }]);
  const classes = Object.entries(OBJECT_CLASSES);
  const objects = classes.map(([name, exportName]) => [
    name,
    { type: "durable-object", worker: owners[name], exportName },
  ]);
  const exported = classes.map(([, name]) => [name, { type: "durable-object", storage: "sqlite" }]);
  const ports = { old: await freePort(), new: await freePort() };
  const workers = Object.entries(ports).map(([name, port]) => ({
    config: {
      name,
      compatibilityDate: COMPATIBILITY_DATE,
      manifest: { mainModule: "w.js", modules: { "w.js": { type: "esm", contents: code[name] } } },
      env: Object.fromEntries([...texts, ...objects]),
      exports: Object.fromEntries(exported),
    },
    dev: { unsafeDirectSockets: [{ host: "127.0.0.1", port }], stripCfConnectingIp: false },
  }));
  const offline = { host: "127.0.0.1", port: 0, cf: false, telemetry: { enabled: false } };
  const miniflare = new Miniflare({ ...offline, workers });
  await miniflare.ready;
  return {
    urls: { old: urlOf(ports.old), new: urlOf(ports.new) },
    stop: () => miniflare.dispose(),
  };
}
