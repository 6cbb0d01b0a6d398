import { hash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { afterEach, describe, expect, it, vi } from "vitest";
import { parse } from "yaml";
import { vectorRoutes } from "../../contracts/vectors/paths.ts";
import { findEnvoy } from "../../tools/programs/envoy.ts";
import { loadedConfig, scratchFolder, secrets } from "../../test/support/fixtures.ts";
import { renderEnvoyFiles } from "./files.ts";
import { MOUNTED_WASM } from "./kubernetes.ts";
import { filterVersion } from "./settings.ts";

const full = {
  routes: vectorRoutes,
  rooms: { sale: {}, vip: {} },
  admitter: { url: "http://127.0.0.1:8080" },
};
const render = (input) => renderEnvoyFiles(loadedConfig(input));

/** Somebody's own Envoy config, with the pieces pasted in as text. */
function ownEnvoy(files) {
  const piece = (name, depth) =>
    files[`envoy/pieces/${name}.yaml`].replace(/^/gm, " ".repeat(depth));
  return `
${piece("runtime", 0)}
static_resources:
  listeners:
  - address: { socket_address: { address: 127.0.0.1, port_value: 8000 } }
    filter_chains:
    - filters:
      - name: manager
        typed_config:
          "@type": type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
          stat_prefix: own
          route_config: {}
${piece("local-replies", 10)}
          access_log:
${piece("access-log", 10)}
          http_filters:
${piece("http-filters", 10)}
          - name: router
            typed_config: { "@type": type.googleapis.com/envoy.extensions.filters.http.router.v3.Router }
  clusters:
${piece("clusters", 2)}
  - name: own`;
}

describe("the rendered files", () => {
  afterEach(() => vi.unstubAllEnvs());

  it.each([full, {}])("are valid to Envoy, whole and pasted (%#)", async (input) => {
    using folder = scratchFolder();
    const files = await render(input);
    for (const [name, content] of Object.entries({ ...files, "envoy/own.yaml": ownEnvoy(files) })) {
      await mkdir(dirname(join(folder.path, name)), { recursive: true });
      await writeFile(join(folder.path, name), content);
    }
    const run = execa({ cwd: join(folder.path, "envoy") });
    for (const file of ["envoy.yaml", "own.yaml"]) {
      expect(
        (await run`${await findEnvoy()} --mode validate -l error -c ${file}`).stdout,
      ).toContain("OK");
    }
  });

  it("carry one module, with its checksum", async () => {
    const files = await render(full);
    const sha256 = hash("sha256", files["envoy/filter.wasm"]);
    expect(files["envoy/filter.wasm.sha256"]).toBe(`${sha256}  filter.wasm\n`);
    for (const platform of ["istio", "envoy-gateway"]) {
      const { binaryData } = parse(files[`${platform}/1-module.yaml`]);
      expect(hash("sha256", Buffer.from(binaryData["filter.wasm"], "base64"))).toBe(sha256);
    }
  });

  it("give Istio and Envoy Gateway the same pieces that are tested in Envoy", async () => {
    const files = await render({
      ...full,
      filter: { wasmPath: MOUNTED_WASM, envoyGateway: { listeners: ["default/eg/https"] } },
    });
    const [filter, forwarding, logger, cluster] = [
      "http-filters",
      "access-log",
      "clusters",
    ].flatMap((name) => parse(files[`envoy/pieces/${name}.yaml`]));
    const replies = parse(files["envoy/pieces/local-replies.yaml"]).local_reply_config;
    const istio = parse(files["istio/3-filter.yaml"]).spec.configPatches.map(
      ({ patch }) => patch.value,
    );
    expect([istio[1], istio[0], ...istio[2].typed_config.access_log, istio[3]]).toEqual([
      filter,
      forwarding,
      logger,
      cluster,
    ]);
    expect(istio[2].typed_config.local_reply_config).toEqual(replies);
    const gateway = parse(files["envoy-gateway/3-filter.yaml"]).spec.jsonPatches;
    expect(gateway.map(({ operation }) => operation.value)).toEqual([
      cluster,
      filter,
      forwarding,
      logger,
      replies,
    ]);
  });

  it("keep the visitor's host while Istio or Envoy Gateway has the filter switched off", async () => {
    const files = await render({ ...full, filter: { envoyGateway: { listeners: ["eg/http"] } } });
    for (const platform of ["istio", "envoy-gateway"]) {
      const [on, off] = [files[`${platform}/3-filter.yaml`], files[`${platform}/off/filter.yaml`]];
      expect(parse(off).metadata).toEqual(parse(on).metadata);
      expect(off).toContain("surgegate_forwarding");
      expect(off).not.toContain("filter.wasm");
    }
  });

  it.each([
    [{}, { kind: "Gateway", name: "eg" }, undefined],
    [{ gatewayClass: "shared" }, { kind: "GatewayClass", name: "shared" }, true],
  ])("with %j aim Envoy Gateway's policy at %j", async (settings, target, mergeGateways) => {
    const envoyGateway = { listeners: ["tcp-443"], ...settings };
    const files = await render({ ...full, filter: { envoyGateway } });
    for (const name of ["3-filter.yaml", "off/filter.yaml"]) {
      expect(parse(files[`envoy-gateway/${name}`]).spec.targetRef).toMatchObject(target);
    }
    expect(parse(files["envoy-gateway/2-proxy.yaml"]).spec.mergeGateways).toBe(mergeGateways);
  });

  it("have no Envoy Gateway policy until its listeners are named", async () => {
    const policy = (await render(full))["envoy-gateway/3-filter.yaml"];
    expect(parse(policy)).toBeNull();
    expect(policy).toContain("filter.envoyGateway.listeners");
  });

  it("hold no secret", async () => {
    for (const [name, value] of Object.entries(secrets)) vi.stubEnv(name, value);
    const text = Object.values(await render(full)).join();
    expect(text).not.toMatch(/vector-secret|key-for-tests|token-of/);
  });
});

describe("the filter's version", () => {
  it("changes only with what needs a new Envoy config", () => {
    const versionWith = (changes) => filterVersion(loadedConfig({ ...full, ...changes }));
    expect(versionWith({ mode: "shadow", limits: { requestsPerSecond: 1 } })).toBe(versionWith({}));
    expect(versionWith({ routes: vectorRoutes.slice(1) })).not.toBe(versionWith({}));
    expect(versionWith({ rooms: { sale: { cookie: "a" }, vip: {} } })).not.toBe(versionWith({}));
  });
});
