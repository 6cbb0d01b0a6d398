#!/usr/bin/env node
// This is plain JavaScript so that an old Node can run it, and start the command on a newer one.
import { existsSync } from "node:fs";
import { relaunchOnSupportedNode, SUPPORTED_NODE } from "./relaunch.js";

if (Number.parseInt(process.versions.node) < Number.parseInt(SUPPORTED_NODE)) {
  relaunchOnSupportedNode();
} else {
  // A checkout runs the TypeScript source. An installed package and an image have only the bundle.
  const source = new URL("../cli/main.ts", import.meta.url);
  await import(existsSync(source) ? source.href : "../dist/cli/main.js");
}
