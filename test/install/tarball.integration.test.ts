import { globSync, readFileSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { packageFile } from "../../service/package-file.ts";
import { startBackend } from "../support/backend.ts";
import { scratchFolder } from "../support/fixtures.ts";
import {
  emptyProject,
  expectStackToWork,
  INSTALL_LIMIT_MS,
  installGlobally,
  packTarball,
  shellIn,
} from "./installs.ts";

const scratch = scratchFolder();
const unpacked = join(scratch.path, "package");
let tarball;

beforeAll(async () => {
  tarball = await packTarball(scratch.path);
  await shellIn(scratch.path)`tar -xf ${tarball}`;
}, INSTALL_LIMIT_MS);
afterAll(scratch.remove);

const packed = (pattern) => globSync(pattern, { cwd: unpacked });

function foundInBundle(pattern) {
  const code = readFileSync(join(unpacked, "dist/cli/main.js"), "utf8");
  return [...new Set([...code.matchAll(pattern)].map(([, found]) => found))];
}

describe("the tarball", () => {
  it("holds no test and no TypeScript source", () => {
    const files = packed("**");
    expect(files).toContain("dist/cli/main.js");
    expect(files.filter((file) => /\.test\.|testing\/|(?<!\.d)\.tsx?$/.test(file))).toEqual([]);
  });

  it("holds every file that the code opens", () => {
    const named = foundInBundle(/packageFile\(["`]([^"`]+)/g);
    const patterns = named.map((path) => path.replaceAll(/\$\{.*?\}/g, "*"));
    expect(patterns).toEqual(expect.arrayContaining(["dist/filter.wasm", "lua/*.lua"]));
    // A glob finds nothing for ".", which is the package's own folder.
    const missing = patterns.filter((pattern) => pattern !== "." && packed(pattern).length === 0);
    expect(missing).toEqual([]);
  });

  it("holds every file that it exports", () => {
    const { exports } = JSON.parse(readFileSync(join(unpacked, "package.json"), "utf8"));
    expect(Object.values(exports).filter((file) => packed(file).length === 0)).toEqual([]);
  });

  it("names as a dependency every package that is left out of the bundle", () => {
    const { dependencies } = JSON.parse(readFileSync(join(unpacked, "package.json"), "utf8"));
    const imports = /(?:^import .*?|\b__require\()"((?:@[\w.-]+\/)?\w[\w:.-]*)/gm;
    const packages = foundInBundle(imports).filter((name) => !isBuiltin(name));
    expect(packages).toContain("workerd");
    expect(packages.filter((name) => !(name in dependencies))).toEqual([]);
  });

  it("holds the licences of the bundled packages", () => {
    const licences = readFileSync(join(unpacked, "dist/cli/licences.txt"), "utf8");
    expect(licences).toMatch(/^## commander@.*\n\n.*MIT License/m);
  });

  it("runs the stack from a global install", { timeout: INSTALL_LIMIT_MS }, async () => {
    await expectStackToWork(await installGlobally(scratch.path, tarball));
  });
});

describe("the client", () => {
  it("is a package of its own, with types and no dependencies", async () => {
    const project = join(scratch.path, "checkout");
    const shell = await emptyProject(project);
    const { stdout: clientTarball } = await shell`npm pack ${join(unpacked, "client")}`;
    await shell`npm install ./${clientTarball}`;
    expect(globSync("node_modules/**/package.json", { cwd: project })).toEqual([
      "node_modules/@surgegate/client/package.json",
    ]);

    const notASidecar = await startBackend();
    onTestFinished(notASidecar.stop);
    writeFileSync(
      join(project, "pay.ts"),
      `import { createRewardsClient } from "@surgegate/client";
       import { createWaitingFetch } from "@surgegate/client/waiting-room";
       const client = createRewardsClient({ url: "${notASidecar.url}", token: "none" });
       // @ts-expect-error: a purchase needs an amount
       const { outcome } = await client.reward("giveaway", { transactionSn: "1", userId: "a" });
       console.log(outcome, typeof createWaitingFetch);`,
    );
    const tsc = packageFile("node_modules/.bin/tsc");
    await execa({ cwd: project })`${tsc} --strict --module nodenext pay.ts`;
    expect((await shell`node pay.js`).stdout).toBe("pending function");
  });
});
