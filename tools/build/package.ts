// Builds what an installed Surgegate runs, since Node runs no TypeScript under node_modules.
import { copyFile, rm } from "node:fs/promises";
import { execa } from "execa";
import { packageFile } from "../../service/package-file.ts";
import { bundleForNode } from "./bundle-node.ts";

const CLIENT_ENTRIES = ["client/index.ts", "client/invites.ts", "client/waiting-room/fetch.ts"];
const CLIENT_SETTINGS = [
  ["--ignoreConfig", "--module", "nodenext", "--target", "es2022", "--types", "node", "--strict"],
  ["--rewriteRelativeImportExtensions", "--verbatimModuleSyntax"],
  ["--rootDir", "client", "--outDir", "client/dist", "--declaration"],
  // Types are checked by `npm run typecheck`, and an install should not wait for that.
  "--noCheck",
].flat();

/**
 * workerd and DuckDB are native programs, so npm installs them, as `dependencies`. Every other
 * package that the command imports is bundled, and belongs in `devDependencies`.
 */
function bundleCommand(): Promise<void> {
  const external = /^(workerd|@duckdb\/node-api)$/;
  return bundleForNode({ entry: "cli/main.ts", packageFolder: packageFile("."), external });
}

/** The client is also a package of its own, which browsers and older versions of Node can run. */
async function compileClient(): Promise<void> {
  await rm(packageFile("client/dist"), { recursive: true, force: true });
  const inRoot = execa({ cwd: packageFile("."), preferLocal: true, stdio: "inherit" });
  await inRoot`tsc ${CLIENT_SETTINGS} ${CLIENT_ENTRIES}`;
  await copyFile(packageFile("LICENSE"), packageFile("client/dist/LICENSE"));
}

await Promise.all([bundleCommand(), compileClient()]);
