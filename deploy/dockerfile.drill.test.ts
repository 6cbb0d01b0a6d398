import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { packageFile } from "../service/package-file.ts";
import { copySources, INSTALL_LIMIT_MS, shellIn } from "../test/install/installs.ts";
import { scratchFolder } from "../test/support/fixtures.ts";

// There is no engine here, so a shell runs the build stage's commands on a copy of the sources.
it(
  "builds a package that runs without the build tools",
  { timeout: INSTALL_LIMIT_MS },
  async () => {
    using scratch = scratchFolder();
    const dockerfile = readFileSync(packageFile("deploy/Dockerfile"), "utf8").replaceAll(
      "\\\n",
      "",
    );
    const [, buildStage] = dockerfile.split(/^FROM /m);
    const node = dirname(process.execPath);
    const shell = shellIn(await copySources(scratch.path), node);
    for (const [, command] of buildStage.matchAll(/^RUN (.*)/gm)) await shell`sh -c ${command}`;

    const [, built] = /^COPY --from=build \/src\/(\S+)/m.exec(dockerfile);
    expect(existsSync(join(scratch.path, built, "node_modules/node"))).toBe(false);
    await shell`rm -r node_modules dist`;
    const surgegate = join(scratch.path, built, "bin/surgegate.js");
    expect((await shell`${surgegate} render`).stdout).toContain("filter.wasm");
    // To get this far it loads DuckDB, the one native module that a service needs.
    await expect(shell`${surgegate} reconcile runs`).rejects.toThrow("nothing has been reconciled");
  },
);
