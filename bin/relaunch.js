import { execFileSync, spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

export const SUPPORTED_NODE = "24.18.1";

/**
 * The path of the supported Node. A checkout has it as a development dependency, and for an
 * installed package npm fetches it into its own cache.
 * @returns {string}
 */
function findSupportedNode() {
  try {
    const require = createRequire(import.meta.url);
    return require.resolve("../node_modules/node/bin/node");
  } catch {
    console.error(
      `Surgegate needs Node 24, and this is ${process.version}. ` +
        `Using the npm package node@${SUPPORTED_NODE}, a third party's repackaging of Node.`,
    );
    // "npm exec" does not pass signals on, so it only prints the path, and we start Node ourselves.
    const args = ["exec", "--yes", `--package=node@${SUPPORTED_NODE}`, "--", "node", "-p"];
    return execFileSync("npm", [...args, "process.execPath"], { encoding: "utf8" }).trim();
  }
}

/**
 * Runs this command again on the supported Node, passing on signals and the exit code.
 * @returns {void}
 */
export function relaunchOnSupportedNode() {
  let node;
  try {
    node = findSupportedNode();
    if (node === process.execPath) throw new Error("npm did not run the package's install script");
  } catch (error) {
    console.error(
      `${error.message}\nInstall Node 24 or later (https://nodejs.org), and run this again.`,
    );
    process.exit(1);
  }
  const child = spawn(node, process.argv.slice(1), { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.on(signal, () => child.kill(signal));
  child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}
