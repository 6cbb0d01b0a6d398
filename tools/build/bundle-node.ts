// Bundles a Node program with the packages that it imports, so that it runs without node_modules.
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build, type Plugin } from "esbuild";
import { packageFile } from "../../service/package-file.ts";
import { licencesOf } from "./licences.ts";

interface BundleOptions {
  /** A path from the root of the checkout. */
  entry: string;
  /** The package that receives the bundle, as dist/cli/main.js, which bin/surgegate.js starts. */
  packageFolder: string;
  /** Matches the CommonJS packages that are left out, and must be installed beside the bundle. */
  external: RegExp;
}

/** Bundled CommonJS packages load Node's own modules with `require`, which an ES module lacks. */
const DEFINE_REQUIRE = `import { createRequire as createBundleRequire } from "node:module";
const require = createBundleRequire(import.meta.url);`;

/**
 * esbuild moves the import of an external package to the top of the bundle, where every command
 * would load it. This turns it into a `require`, which runs only with the code that imports it.
 */
function requireWhenUsed(external: RegExp): Plugin {
  const namespace = "external";
  return {
    name: "require-when-used",
    setup(esbuild) {
      esbuild.onResolve({ filter: external }, ({ path, kind }) =>
        kind === "require-call" ? { path, external: true } : { path, namespace },
      );
      esbuild.onLoad({ filter: /./, namespace }, ({ path }) => ({
        contents: `module.exports = require(${JSON.stringify(path)});`,
      }));
    },
  };
}

export async function bundleForNode(options: BundleOptions): Promise<void> {
  const outdir = join(options.packageFolder, "dist/cli");
  await rm(outdir, { recursive: true, force: true });
  const { metafile } = await build({
    absWorkingDir: packageFile("."),
    entryPoints: { main: options.entry },
    outdir,
    bundle: true,
    // With splitting, `await import()` of a CommonJS package, such as mysql2, loses its named exports.
    splitting: false,
    platform: "node",
    format: "esm",
    target: "node24",
    plugins: [requireWhenUsed(options.external)],
    alias: {
      // The Kafka client reads its Wasm from a file of its own, except in this variant, which embeds it.
      "@platformatic/wasm-utils": "@platformatic/wasm-utils/bundled",
      // The PostgreSQL client can load native bindings, which Surgegate never asks for.
      "pg-native": "data:text/javascript,",
    },
    define: { __dirname: "import.meta.dirname", __filename: "import.meta.filename" },
    banner: { js: DEFINE_REQUIRE },
    metafile: true,
  });
  const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  await writeFile(join(outdir, "licences.txt"), await licencesOf(bundled));
}
