// What an app learns about its visitor under `surgegate up`, and what `doctor` says about it.
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { checkForwarding } from "../../cli/inspect/forwarding.ts";
import { checkOffSwitch } from "../../cli/inspect/off-switch.ts";
import { managerOf } from "../../envoy-filter/testing/edits.ts";
import { startBackend } from "../support/backend.ts";
import { send } from "../support/http.ts";
import { saleRoutes, startTestStack } from "../support/stack.ts";
import { startEdgeAndEnvoy } from "./site.ts";

const forged = {
  "x-forwarded-host": "other.example",
  "x-forwarded-for": "192.0.2.66",
  "x-forwarded-proto": "https",
};

describe("under surgegate up, the backend", () => {
  let backend, stack;
  beforeAll(async () => {
    backend = await startBackend();
    const edge = { url: "https://shop.example" };
    stack = await startTestStack({
      backend: backend.url,
      edge,
      routes: saleRoutes,
      rooms: { sale: {} },
    });
  });
  afterAll(() => stack.stop().finally(backend.stop));

  async function seen(base, target, headers) {
    expect((await send(base, target, { headers })).status).toBe(200);
    return backend.seen.at(-1).headers;
  }

  it.each([
    ["edge", "/sale/item"],
    ["edge", "/sale/checkout"],
    ["edge", "/pay/1"],
    ["edge", "/about"],
    ["envoy", "/pay/1"],
  ])("is told the truth about a request to the %s for %s", async (part, target) => {
    const { host } = new URL(stack.urls[part]);
    const headers = await seen(stack.urls[part], target, forged);
    expect(headers).toMatchObject({
      host,
      "x-forwarded-host": host,
      "x-forwarded-for": "127.0.0.1",
      "x-forwarded-proto": "http",
    });
    expect([headers["cache-control"], headers.pragma]).toEqual([undefined, undefined]);
  });

  it.each(["shop.example", "localhost:8787"])(
    "gets the host %s, and CF-Connecting-IP",
    async (host) => {
      const headers = await seen(stack.urls.edge, "/sale/item", {
        host,
        "cf-connecting-ip": "2001:db8::7",
      });
      expect(headers).toMatchObject({ host, "x-forwarded-for": "2001:db8::7" });
    },
  );
});

describe("an https site with its own workerd", () => {
  it("has its absolute redirects lead to the visitor's host and scheme", async () => {
    const handle = ({ headers }, response) =>
      response
        .writeHead(302, { location: `${headers["x-forwarded-proto"]}://${headers.host}/sale/` })
        .end();
    await using site = await startEdgeAndEnvoy(
      { edge: { url: "https://shop.example" } },
      { handle },
    );
    const fromTlsProxy = { host: "shop.example", "x-forwarded-proto": "https" };
    const { headers } = await send(site.edge.url, "/sale", { headers: fromTlsProxy });
    expect(headers.location).toBe("https://shop.example/sale/");
  });
});

describe("doctor", () => {
  async function start(input, edit?) {
    const site = await startEdgeAndEnvoy(input, { edit });
    onTestFinished(site.stop);
    return site;
  }
  const problemsOf = async (check) => (await check).map(({ problem }) => problem);

  it("finds nothing wrong with the rendered config", async () => {
    const site = await start({});
    expect(await checkForwarding(site.edge.url)).toEqual([]);
    expect(await checkOffSwitch(site.envoy.adminUrl)).toEqual([]);
  });

  it("fails an Envoy without the forwarding filter or a runtime layer", async () => {
    const site = await start({}, (bootstrap) => {
      managerOf(bootstrap).http_filters.splice(1, 1);
      delete bootstrap.layered_runtime;
    });
    expect(await problemsOf(checkForwarding(site.edge.url))).toEqual([
      expect.stringContaining("host is lost"),
    ]);
    expect(await problemsOf(checkOffSwitch(site.envoy.adminUrl))).toEqual([
      expect.stringContaining("no runtime layer"),
    ]);
    expect(await site.admin("/runtime_modify?surgegate.enabled=0", "POST")).toContain(
      "No admin layer",
    );
    expect(await problemsOf(checkOffSwitch(site.envoy.url))).toEqual([
      expect.stringContaining("no Envoy admin interface"),
    ]);
  });

  it("fails when a proxy before Envoy loses the host, scheme and address", async () => {
    const mutations = Object.entries(forged).map(([key, value]) => ({
      append: { header: { key, value }, append_action: "OVERWRITE_IF_EXISTS_OR_ADD" },
    }));
    const type = "envoy.extensions.http.early_header_mutation.header_mutation.v3.HeaderMutation";
    const proxy = {
      name: "proxy",
      typed_config: { "@type": `type.googleapis.com/${type}`, mutations },
    };
    const site = await start(
      {},
      (bootstrap) => (managerOf(bootstrap).early_header_mutation_extensions = [proxy]),
    );
    expect(await problemsOf(checkForwarding(site.edge.url))).toEqual([
      expect.stringContaining(`the host ${new URL(site.envoy.url).host} in place of`),
      expect.stringContaining("the scheme https"),
      expect.stringContaining("the address 192.0.2.66"),
    ]);
  });
});
