import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { constants, homedir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const SUPPORTED_NODE = "24.18.1";

/**
 * Has npm fetch the supported Node into its own cache, and returns the program's path.
 * @returns {string}
 */
function fetchSupportedNode() {
  console.error(
    `Surgegate needs Node 24, and this is ${process.version}. ` +
      `Fetching the npm package node@${SUPPORTED_NODE}, a third party's repackaging of Node.`,
  );
  // "npm exec" does not pass signals on, so it only prints the path, and we start Node ourselves.
  const args = ["exec", "--yes", `--package=node@${SUPPORTED_NODE}`, "--", "node", "-p"];
  const node = execFileSync("npm", [...args, "process.execPath"], { encoding: "utf8" }).trim();
  if (node === process.execPath) throw new Error("npm did not run the package's install script");
  return node;
}

/**
 * The path of the supported Node. A checkout has it as a development dependency. An installed
 * package fetches it, and keeps a link to it so that later commands need not start npm.
 * @returns {string}
 */
function findSupportedNode() {
  const inCheckout = fileURLToPath(new URL("../node_modules/node/bin/node", import.meta.url));
  const cacheHome = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  const link = join(cacheHome, "surgegate", `node-${SUPPORTED_NODE}`);
  const found = [inCheckout, link].find((file) => existsSync(file));
  if (found !== undefined) return found;

  const node = fetchSupportedNode();
  try {
    mkdirSync(dirname(link), { recursive: true });
    // The link is left dangling when npm's cache is emptied.
    rmSync(link, { force: true });
    symlinkSync(node, link);
  } catch {
    // The cache folder is read-only, or another command has just made the link.
  }
  return node;
}

/**
 * Runs this command again on the supported Node, passing on signals and the exit code.
 * @returns {void}
 */
export function relaunchOnSupportedNode() {
  let node;
  try {
    node = findSupportedNode();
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
