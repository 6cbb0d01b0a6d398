import { globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { loadConfig } from "../../service/config/load.ts";
import { surgegate } from "../support/cli.ts";
import { scratchFolder, secrets } from "../support/fixtures.ts";

describe("the commands that work on files", () => {
  it("init writes a valid config, and never overwrites one", async () => {
    using folder = scratchFolder();
    const options = { cwd: folder.path };
    expect((await surgegate(["validate"], options)).stderr).toContain("surgegate init");
    expect((await surgegate(["init"], options)).exitCode).toBe(0);
    const validated = await surgegate(["validate", "--json"], options);
    expect(JSON.parse(validated.stdout)).toMatchObject({ valid: true });

    writeFileSync(join(folder.path, "surgegate.yaml"), "mode: of\n");
    expect((await surgegate(["init"], options)).exitCode).toBe(1);
    const { stdout, exitCode } = await surgegate(["validate", "--json"], options);
    expect(exitCode).toBe(1);
    expect(JSON.parse(stdout).problems).toMatchObject([{ line: 1, column: 7 }]);
  });

  it("init --backend gates the whole app, without the demo shop's target or campaign", async () => {
    using folder = scratchFolder();
    const init = (backend) => surgegate(["init", "--backend", backend], { cwd: folder.path });
    expect((await init("localhost:3000")).stderr).toContain("starts with http://");
    expect((await init("http://[::1]:3000")).exitCode).toBe(0);
    const { config } = await loadConfig({ config: join(folder.path, "surgegate.yaml") });
    expect(config.backend).toBe("http://[::1]:3000");
    expect(config.routes).toMatchObject([{ path: "/*", class: "browse" }]);
    expect(config.targets.latencyP99).toBeUndefined();
    expect(config.campaigns).toEqual({});
  });

  it("validate reports every page file that render would refuse, at its key", async () => {
    using folder = scratchFolder();
    const options = { cwd: folder.path };
    const write = (name, text) => writeFileSync(join(folder.path, name), text);
    const config = [
      "version: 1",
      "routes: [{ path: /a/*, class: browse, room: a }, { path: /b/*, class: browse, room: b }]",
      "rooms:",
      "  a: { page: { logo: logo.svg } }",
      "  b: { page: { template: page.html } }",
    ];
    write("surgegate.yaml", config.join("\n"));
    write("page.html", "{{postion}} {{eta}}");
    const { stdout, exitCode } = await surgegate(["validate", "--json"], options);
    expect(exitCode).toBe(1);
    const inTemplate =
      /\{\{postion\}\} is unknown.*\{\{eta\}\} is unknown.*write \{\{line\}\} once/;
    expect(JSON.parse(stdout).problems).toMatchObject([
      { line: 4, column: 22, message: expect.stringMatching(/logo\.svg: no such file/) },
      { line: 5, column: 26, message: expect.stringMatching(inTemplate) },
    ]);

    write("logo.svg", "<svg/>");
    write("page.html", "{{line}}");
    expect((await surgegate(["validate"], options)).exitCode).toBe(0);
  });

  it("render writes every tier's files, with no secret in them", async () => {
    using folder = scratchFolder();
    const options = { cwd: folder.path, env: secrets };
    await surgegate(["init"], options);
    const { files } = JSON.parse((await surgegate(["render", "--json"], options)).stdout);

    expect(files.toSorted()).toEqual(globSync("rendered/**/*.*", options).toSorted());
    const expected = ["worker/wrangler.toml", "envoy/envoy.yaml", "envoy/filter.wasm.sha256"];
    expect(files).toEqual(expect.arrayContaining(expected.map((name) => `rendered/${name}`)));
    const everything = files
      .map((file) => readFileSync(join(folder.path, file), "latin1"))
      .join("");
    for (const secret of Object.values(secrets).flatMap((text) => text.match(/[^:,]{32,}/g))) {
      expect(everything).not.toContain(secret);
    }
  });

  it.each([[["frobnicate"]], [["up", "--port", "http"]], [["rehearse"]]])(
    "exits 2 on the misuse %j",
    async (args) => {
      expect((await surgegate(args)).exitCode).toBe(2);
    },
  );
});
