// Bundles the console's page into dist/console/, with the licences of what is inside.
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { build } from "esbuild";
import { CASE_CLASSES } from "../contracts/messages/reconcile.ts";
import { packageFile } from "../service/package-file.ts";

const SOURCE = "admitter/console/browser";
const FONT = "@fontsource-variable/inter";
const BUNDLED = ["preact", "uplot", FONT];
const COPIES = {
  "index.html": `${SOURCE}/index.html`,
  "icon.svg": `${SOURCE}/icon.svg`,
  "inter.woff2": `node_modules/${FONT}/files/inter-latin-wght-normal.woff2`,
};

async function write(name: string, contents: string | Uint8Array): Promise<void> {
  const file = packageFile(`dist/console/${name}`);
  await writeFile(`${file}.${process.pid}`, contents);
  await rename(`${file}.${process.pid}`, file);
}

async function licenceOf(name: string): Promise<string> {
  return `${name}\n\n${await readFile(packageFile(`node_modules/${name}/LICENSE`), "utf8")}`;
}

const { outputFiles } = await build({
  absWorkingDir: packageFile("."),
  entryPoints: [`${SOURCE}/main.tsx`, `${SOURCE}/styles/main.css`],
  entryNames: "[name]",
  outdir: "dist/console",
  external: ["*.woff2"],
  define: { BUILT_CASE_CLASSES: JSON.stringify(CASE_CLASSES) },
  bundle: true,
  minify: true,
  write: false,
  format: "esm",
  target: ["chrome123", "safari17.5", "firefox128"],
});

await mkdir(packageFile("dist/console"), { recursive: true });
for (const { path, contents } of outputFiles) await write(basename(path), contents);
for (const [name, from] of Object.entries(COPIES)) {
  await write(name, await readFile(packageFile(from)));
}
await write("licences.txt", (await Promise.all(BUNDLED.map(licenceOf))).join("\n\n"));
