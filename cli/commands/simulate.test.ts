import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execaNode } from "execa";
import { expect, it } from "vitest";
import { packageFile } from "../../service/package-file.ts";
import { scratchFolder } from "../../test/support/fixtures.ts";

const simulate = (cwd, ...args) =>
  execaNode(packageFile("bin/surgegate.js"), ["simulate", ...args], {
    cwd,
    ipc: false,
    reject: false,
  });

it("charts a config's thresholds on a site of the size given", async () => {
  using folder = scratchFolder();
  writeFileSync(join(folder.path, "mine.yaml"), "rooms: { sale: { admitPerSecond: { max: 20 } } }");
  const { stdout } = await simulate(folder.path, "-c", "mine.yaml", "--capacity", "1000", "--json");
  const { law, fixedRate, file } = JSON.parse(stdout);
  expect(law.purchases).toBeCloseTo((100 * 20) / fixedRate.admitPerSecond, -1);
  expect(readFileSync(join(folder.path, file), "utf8")).toContain("admitPerSecond.max");
});

it("reads surgegate.yaml from the folder it runs in", async () => {
  using folder = scratchFolder();
  writeFileSync(
    join(folder.path, "surgegate.yaml"),
    "rooms: { sale: { admitPerSecond: { max: 20 } } }",
  );
  const { stdout } = await simulate(folder.path, "--capacity", "1000");
  expect(stdout).toContain("with the settings of surgegate.yaml");
  expect(readFileSync(join(folder.path, "simulation.html"), "utf8")).toContain(
    "admitPerSecond.max",
  );
});

it("says that it uses the defaults in a folder with no config", async () => {
  using folder = scratchFolder();
  const stdout = expect.stringContaining("default settings, as there is no surgegate.yaml here");
  expect(await simulate(folder.path, "--capacity", "100")).toMatchObject({ exitCode: 0, stdout });
});

it.each([
  [["--scenario", "nope"], 2, "giveaway"],
  [["--config", "missing.yaml"], 1, "missing.yaml"],
  [["--out", "no/such/folder.html"], 1, "cannot write"],
])("refuses %j", async (args, exitCode, message) => {
  using folder = scratchFolder();
  const stderr = expect.stringContaining(message);
  expect(await simulate(folder.path, ...args)).toMatchObject({ exitCode, stderr });
});
