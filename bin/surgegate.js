#!/usr/bin/env node
// Plain JavaScript that an old Node can run, because its first job is to find a new one.
import { existsSync } from "node:fs";
import { relaunchOnSupportedNode, SUPPORTED_NODE } from "./relaunch.js";

if (Number.parseInt(process.versions.node) < Number.parseInt(SUPPORTED_NODE)) {
  relaunchOnSupportedNode();
} else {
  // A checkout runs its source. Node runs no TypeScript under node_modules, so a package is built.
  const source = new URL("../cli/main.ts", import.meta.url);
  await import(existsSync(source) ? source.href : "../dist/cli/main.js");
}
