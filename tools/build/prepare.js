// Builds the package when npm asks: at `npm ci`, at `npm pack`, and in an install from git.
// Plain JavaScript, because in a global install it starts on whichever Node the machine has.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

const { npm_config_global, npm_config_location } = process.env;
const isGlobal = npm_config_global === "true" || npm_config_location === "global";

// npm prepares a git clone with a second `npm install`, which inherits --global. That one fetches no
// build tools, and replaces the folder that the first is still unpacking into, so building here
// would not help, even with --install-links.
if (isGlobal && !existsSync("node_modules/typescript")) {
  console.error(
    'npm cannot build a package during a global install. Run "npm pack git+URL" (in a checkout: ' +
      '"npm ci && npm pack"), then "npm install -g" with the tarball that it writes.',
  );
  process.exit(1);
}

process.exit(spawnSync("npm", ["run", "build"], { stdio: "inherit" }).status ?? 1);
