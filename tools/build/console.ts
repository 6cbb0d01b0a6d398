// Bundles the console's page into dist/console/, with the licences of what is inside.
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { build } from "esbuild";
import { CASE_CLASSES } from "../../contracts/messages/reconcile.ts";
import { packageFile } from "../../service/package-file.ts";
import { licencesOf } from "./licences.ts";
import { writeBuilt } from "./write-built.ts";

const SOURCE = "console";
const FONT = "@fontsource-variable/inter";
const COPIES = {
  "index.html": `${SOURCE}/index.html`,
  "icon.svg": `${SOURCE}/icon.svg`,
  "inter.woff2": `node_modules/${FONT}/files/inter-latin-wght-normal.woff2`,
};

const { outputFiles, metafile } = await build({
  absWorkingDir: packageFile("."),
  entryPoints: [`${SOURCE}/main.tsx`, `${SOURCE}/styles/main.css`],
  entryNames: "[name]",
  outdir: "dist/console",
  external: ["*.woff2"],
  define: { BUILT_CASE_CLASSES: JSON.stringify(CASE_CLASSES) },
  bundle: true,
  minify: true,
  write: false,
  metafile: true,
  format: "esm",
  target: ["chrome123", "safari17.5", "firefox128"],
});

for (const { path, contents } of outputFiles)
  await writeBuilt(`console/${basename(path)}`, contents);
for (const [name, from] of Object.entries(COPIES)) {
  await writeBuilt(`console/${name}`, await readFile(packageFile(from)));
}
const bundled = [...Object.keys(metafile.inputs), ...Object.values(COPIES)];
await writeBuilt("console/licences.txt", await licencesOf(bundled));
