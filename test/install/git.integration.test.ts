import { join } from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "../support/fixtures.ts";
import { emptyProject, expectStackToWork, gitUrl, INSTALL_LIMIT_MS } from "./installs.ts";

it(
  "runs the stack in a project that installs from git",
  { timeout: INSTALL_LIMIT_MS },
  async () => {
    using scratch = scratchFolder();
    const shell = await emptyProject(join(scratch.path, "project"));
    await shell`npm install ${await gitUrl(scratch.path)}`;

    expect((await shell`npx --no-install surgegate --help`).stdout).toContain("Usage: surgegate");
    await expectStackToWork(shell);

    const program =
      'import("surgegate/client").then((it) => console.log(typeof it.createRewardsClient))';
    expect((await shell`node --eval ${program}`).stdout).toBe("function");
  },
);
