// Compiles what an installed Surgegate runs, since Node runs no TypeScript under node_modules.
// Only what the entry files import is compiled, which leaves tests out.
import { copyFile, readdir, rm } from "node:fs/promises";
import { execa } from "execa";
import { packageFile } from "../../service/package-file.ts";

const root = packageFile(".");

const SETTINGS = [
  ["--ignoreConfig", "--module", "nodenext", "--types", "node", "--strict"],
  ["--rewriteRelativeImportExtensions", "--verbatimModuleSyntax"],
  // Types are checked by `npm run typecheck`, and an install should not wait for that.
  "--noCheck",
].flat();

async function compile(entries: string[], options: string[]): Promise<void> {
  const tsc = execa({ cwd: root, preferLocal: true, stdio: "inherit" });
  await tsc`tsc ${SETTINGS} ${options} ${entries}`;
}

async function compileCommand(): Promise<void> {
  // A compiled folder is named after its source. The console and the other files in dist/ have
  // build steps of their own.
  for (const entry of await readdir(root, { withFileTypes: true })) {
    if (!entry.isDirectory() || entry.name === "console") continue;
    await rm(packageFile(`dist/${entry.name}`), { recursive: true, force: true });
  }
  await compile(["cli/main.ts"], ["--target", "es2024", "--rootDir", ".", "--outDir", "dist"]);
}

/** The client is also a package of its own, for browsers and older Nodes too. */
async function compileClient(): Promise<void> {
  await rm(packageFile("client/dist"), { recursive: true, force: true });
  const entries = ["client/index.ts", "client/waiting-room/fetch.ts"];
  const output = ["--rootDir", "client", "--outDir", "client/dist", "--declaration"];
  await compile(entries, ["--target", "es2022", ...output]);
  await copyFile(packageFile("LICENSE"), packageFile("client/dist/LICENSE"));
}

await Promise.all([compileCommand(), compileClient()]);
