// Writes one service as a small package that runs on Node alone. Its image is a copy of that folder.
import { cp, glob, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { packageFile } from "../../service/package-file.ts";
import { bundleForNode } from "./bundle-node.ts";

/** Native code, in a package for each platform. Only the bundle that needs it gets a copy. */
const NATIVE_PACKAGES = /^(@duckdb\/node-bindings-|workerd$)/;

/** `status` and `doctor` work out the config version of the Worker, which includes its code. */
const IN_EVERY_BUNDLE = ["LICENSE", "bin/*.js", "dist/worker.js", "lua/**/*.lua"];

/** What each service opens at run time, besides its code. */
export const SERVICE_FILES = {
  edge: [
    "node_modules/workerd/{package.json,lib/main.js}",
    "node_modules/@cloudflare/workerd-*/{package.json,bin/workerd}",
  ],
  admitter: ["dist/console/*"],
  sidecar: [],
  ledger: [],
  reconcile: ["reconcile/**/*.{py,sql}", "node_modules/@duckdb/node-bindings-*/*"],
} satisfies Record<string, string[]>;

export type ServiceName = keyof typeof SERVICE_FILES;

/** The Worker and the console must have been built first. */
export async function bundleService(service: ServiceName, folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true });
  const entry = `cli/images/${service}.ts`;
  await bundleForNode({ entry, packageFolder: folder, external: NATIVE_PACKAGES });

  const patterns = [...IN_EVERY_BUNDLE, ...SERVICE_FILES[service]];
  for await (const file of glob(patterns, { cwd: packageFile("."), exclude: ["**/testing/**"] })) {
    await cp(packageFile(file), join(folder, file));
  }

  // `packageFile` finds the root of the package through its name and this export.
  const { name, version, type, license } = manifest;
  const exports = { "./package.json": "./package.json" };
  const ownManifest = JSON.stringify({ name, version, type, license, exports }, null, 2);
  await writeFile(join(folder, "package.json"), ownManifest);
}
