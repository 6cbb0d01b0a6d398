import { afterAll, beforeAll, expect, it } from "vitest";
import { saleConfig } from "../../envoy-filter/testing/config.ts";
import { managerOf } from "../../envoy-filter/testing/edits.ts";
import { startSite } from "../../envoy-filter/testing/site.ts";
import { loadedConfig } from "../../test/support/fixtures.ts";
import { freePort, urlOf } from "../../tools/programs/ports.ts";
import { checkGate, hasGate } from "./gate.ts";

const routes = [
  { path: "/pay/*", class: "core" },
  {
    host: "*.drops.example",
    path: "/items/*/buy",
    methods: ["POST"],
    class: "checkout",
    room: "vip",
  },
  { host: "shop.example", path: "/sale/checkout", class: "checkout", room: "sale" },
  { host: "shop.example", path: "/セール/*", class: "browse", room: "sale" },
];
const configWith = (changes) => loadedConfig({ ...saleConfig, routes, ...changes }).config;
const reached = [];
const handle = (request, response) => {
  reached.push(`${request.method} ${request.headers.host}${request.url}`);
  response.writeHead(404).end();
};
let gated, ungated, viaOrigin;

beforeAll(async () => {
  const port = await freePort();
  viaOrigin = { edge: { url: "https://shop.example", origin: urlOf(port) } };
  gated = await startSite({ routes, ...viaOrigin }, { port, handle, workers: 1 });
  // This is what Envoy Gateway leaves when its patch names no listener that exists.
  const edit = (bootstrap) => managerOf(bootstrap).http_filters.splice(0, 2);
  ungated = await startSite({ routes }, { edit, handle, workers: 1 });
});
afterAll(() => Promise.all([gated?.stop(), ungated?.stop()]));

it("passes an Envoy that refuses, whether it is addressed as the origin or by the site's hosts", async () => {
  reached.length = 0;
  expect(await checkGate(configWith(viaOrigin))).toEqual({ faults: [] });
  expect(await checkGate(configWith({}), [gated.envoy.url])).toEqual({ faults: [] });
  expect(reached).toEqual([]);
});

it("fails a listener without the filter, with the most harmless request for each host", async () => {
  reached.length = 0;
  const { faults } = await checkGate(configWith({}), [gated.envoy.url, ungated.envoy.url]);
  const problem = expect.stringContaining(`not refused by the filter at ${ungated.envoy.url}`);
  expect(faults).toMatchObject([{ problem }, { problem }]);
  expect(reached).toEqual([
    "GET shop.example/%E3%82%BB%E3%83%BC%E3%83%AB/surgegate-doctor",
    "POST surgegate-doctor.drops.example/items/surgegate-doctor/buy",
  ]);
});

it("fails an Envoy that was left switched off", async () => {
  await gated.admin("/runtime_modify?surgegate.enabled=0", "POST");
  const { faults } = await checkGate(configWith(viaOrigin));
  await gated.admin("/runtime_modify?surgegate.enabled=100", "POST");
  expect(faults).toHaveLength(2);
});

it("says that it skipped an origin that it cannot reach, and fails such an --envoy", async () => {
  const closed = urlOf(await freePort());
  const skipped = { faults: [], skipped: expect.stringContaining("--envoy") };
  expect(await checkGate(configWith({}))).toEqual(skipped);
  expect(await checkGate(configWith({ edge: { origin: closed } }))).toEqual(skipped);
  expect((await checkGate(configWith({}), [closed])).faults).toHaveLength(1);
});

it("applies only in enforce mode", () => {
  expect([hasGate(configWith({})), hasGate(configWith({ mode: "shadow" }))]).toEqual([true, false]);
});
