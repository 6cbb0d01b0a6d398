import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { routeSchema } from "../../contracts/config/routes.ts";
import { findEnvoy } from "../../tools/programs/envoy.ts";
import { packageFile } from "../../service/package-file.ts";
import { loadedConfig, scratchFolder } from "../../test/support/fixtures.ts";
import { renderEnvoy } from "./bootstrap.ts";

async function validate(file) {
  const options = { cwd: packageFile("."), extendEnv: false, reject: false, all: true };
  const args = ["--mode", "validate", "--log-level", "error", "-c", file];
  return (await execa(await findEnvoy(), args, options)).all;
}

describe("the root envoy.yaml", () => {
  it("is valid to Envoy with no secret set, and listens on loopback", async () => {
    expect(await validate("envoy.yaml")).toContain("configuration 'envoy.yaml' OK");
    expect(await readFile(packageFile("envoy.yaml"), "utf8")).not.toContain("0.0.0.0");
  });
});

describe("a rendered envoy.yaml", () => {
  const origin = "https://envoy.ingress.a-rather-long-name-for-a-payment-platform.example";
  const routes = [
    {
      host: "*.drops.a-rather-long-name-for-a-payment-platform.example",
      path: "/*",
      class: "browse",
    },
    { host: "*.shop.example", path: "/支払/*", class: "core" },
    { path: "/", class: "core" },
    { path: "/a/", class: "checkout" },
  ];

  // For each place of a segment, the longest that the config takes there.
  const longestAfterStar = Array.from({ length: 15 }, (_, skipped) => {
    const start = `/*${"/a".repeat(skipped)}/`;
    const isTaken = (path) => routeSchema.safeParse({ path, class: "core" }).success;
    const paths = Array.from({ length: 100 }, (_, length) => start + "k".repeat(length + 1));
    return paths.findLast((path) => isTaken(path));
  }).flatMap((path) =>
    [path, `${path}/*`].flatMap((path) => [
      { path, methods: ["GET"], class: "core" },
      { path, methods: ["PUT"], class: "browse" },
    ]),
  );

  it.each([
    ["methods and the longest paths after an inner *", { routes: longestAfterStar }],
    ["no routes", {}],
    ["names", { backend: "http://localhost", admitter: { url: "http://localhost:81/gate/" } }],
    ["IPv6", { backend: "http://[::1]:9000", edge: { origin: "http://[::1]:1" }, routes }],
    ["hosts", { edge: { origin }, routes, filter: { requirePass: false } }],
  ])("is valid to Envoy with %s", async (_name, input) => {
    using folder = scratchFolder();
    const file = join(folder.path, "envoy.yaml");
    await writeFile(file, renderEnvoy(loadedConfig(input)));
    expect(await validate(file)).toContain("' OK");
  });
});
