import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { workerSettings } from "../../../render/worker-settings.ts";
import { loadedConfig } from "../../support/fixtures.ts";
import { MIXED_CONFIG } from "../mixed-edge.ts";

/** The Worker's own code with its settings, without libraries or the page's script and styles. */
export async function writeWorker(folder) {
  const { settings } = await workerSettings(loadedConfig(MIXED_CONFIG));
  const { outputFiles } = await build({
    entryPoints: ["edge-worker/worker.ts"],
    bundle: true,
    write: false,
    format: "esm",
    packages: "external",
    define: { PAGE_SCRIPT: '""', PAGE_STYLES: '""' },
  });
  writeFileSync(join(folder, "worker.js.gz"), gzipSync(outputFiles[0].text));
  writeFileSync(join(folder, "worker-settings.json"), `${JSON.stringify(settings)}\n`);
}
