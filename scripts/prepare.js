// Builds the package when npm asks: at `npm ci`, at `npm pack`, and in an install from git.
// Plain JavaScript, because in a global install it starts on whichever Node the machine has.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

/**
 * @param {string[]} args
 * @returns {never}
 */
function finishWithNpm(args) {
  process.exit(spawnSync("npm", args, { stdio: "inherit" }).status ?? 1);
}

const { npm_config_global, npm_config_location, npm_config_install_links } = process.env;
const isGlobal = npm_config_global === "true" || npm_config_location === "global";

if (!isGlobal || existsSync("node_modules/typescript")) finishWithNpm(["run", "build"]);

// For a global install from git, npm leaves its temporary clone without the build tools. Unless it
// is told to copy, it also links to that clone, and then deletes it.
if (npm_config_install_links !== "true") {
  console.error(
    "To install Surgegate globally from git, add --install-links. From a checkout, run npm ci first.",
  );
  process.exit(1);
}
// This runs `prepare` again, with the tools in place.
finishWithNpm(["ci", "--global=false", "--location=project", "--prefix", ".", "--include=dev"]);
