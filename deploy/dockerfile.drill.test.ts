import { cpSync, existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { packageFile } from "../service/package-file.ts";
import { copySources, INSTALL_LIMIT_MS, shellIn } from "../test/install/installs.ts";
import { scratchFolder } from "../test/support/fixtures.ts";

const dockerfile = readFileSync(packageFile("deploy/Dockerfile"), "utf8").replaceAll("\\\n", "");
const stage = (name) => dockerfile.split(/^FROM \S+ AS /m).find((it) => it.startsWith(`${name}\n`));

// There is no container engine here, so a shell runs the build commands on a copy of the sources.
it("builds images that run without the build tools", { timeout: INSTALL_LIMIT_MS }, async () => {
  using sources = scratchFolder();
  using images = scratchFolder();
  const node = dirname(process.execPath);
  const build = shellIn(await copySources(sources.path), node);
  const steps = (stage("build") + stage("package")).matchAll(/^RUN (.*)/gm);
  for (const [, command] of steps) await build`sh -c ${command}`;

  const shell = shellIn(images.path, node);
  function copyImage(target) {
    const [, built] = /^COPY --from=\w+ \/src\/(\S+)/m.exec(stage(target));
    cpSync(join(sources.path, built), join(images.path, target), { recursive: true });
    return join(images.path, target, "bin/surgegate.js");
  }

  const surgegate = copyImage("full");
  expect(existsSync(join(images.path, "full/node_modules/node"))).toBe(false);
  await shell`${surgegate} init`;
  expect((await shell`${surgegate} render`).stdout).toContain("filter.wasm");
  await expect(shell`${surgegate} reconcile runs`).rejects.toThrow("nothing has been reconciled");

  for (const service of ["edge", "admitter", "sidecar", "ledger", "reconcile"]) {
    const { stdout } = await shell`${copyImage(service)} serve ${service} --help`;
    expect(stdout).toContain(`Usage: surgegate serve ${service}`);
  }
});
