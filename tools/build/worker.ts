// Bundles the Worker, with the waiting page's script and styles inside, into dist/worker.js.
import { build, type BuildOptions } from "esbuild";
import { packageFile } from "../../service/package-file.ts";
import { writeBuilt } from "./write-built.ts";

async function bundle(entry: string, options: BuildOptions): Promise<string> {
  const { outputFiles = [] } = await build({
    absWorkingDir: packageFile("."),
    entryPoints: [entry],
    bundle: true,
    write: false,
    charset: "utf8",
    ...options,
  });
  return outputFiles.map(({ text }) => text.trim()).join("");
}

const forBrowsers = { minify: true, target: ["chrome103", "safari16", "firefox100"] };
const [script, styles] = await Promise.all([
  bundle("edge-worker/page/browser/main.ts", forBrowsers),
  bundle("edge-worker/page/styles.css", forBrowsers),
]);

const worker = await bundle("edge-worker/worker.ts", {
  format: "esm",
  conditions: ["workerd"],
  external: ["cloudflare:workers"],
  define: { PAGE_SCRIPT: JSON.stringify(script), PAGE_STYLES: JSON.stringify(styles) },
});

await writeBuilt("worker.js", `${worker}\n`);
