import { expect, it } from "vitest";
import { scratchFolder } from "../support/fixtures.ts";
import { INSTALL_LIMIT_MS, installGlobally, packFromGit } from "./installs.ts";

it("plays the demo, installed globally from git", { timeout: INSTALL_LIMIT_MS }, async () => {
  using scratch = scratchFolder();
  const tarball = await packFromGit(scratch.path);
  const shell = await installGlobally(scratch.path, tarball);

  const { exitCode, all } = await shell({ reject: false, all: true })`surgegate demo`;
  expect(all).toMatch(/overrun/i);
  expect(exitCode, all).toBe(0);
});
