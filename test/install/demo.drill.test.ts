import { expect, it } from "vitest";
import { scratchFolder } from "../support/fixtures.ts";
import { gitUrl, INSTALL_LIMIT_MS, installGlobally } from "./installs.ts";

it("plays the demo from a global install from git", { timeout: INSTALL_LIMIT_MS }, async () => {
  using scratch = scratchFolder();
  const shell = await installGlobally(scratch.path, [
    "--install-links",
    await gitUrl(scratch.path),
  ]);

  const { exitCode, all } = await shell({ reject: false, all: true })`surgegate demo`;
  expect(all).toMatch(/overrun/i);
  expect(exitCode, all).toBe(0);
});
