import * as fc from "fast-check";
import { Pool } from "undici";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { renderEnvoy } from "../../render/envoy/bootstrap.ts";
import { createClassifier } from "../../contracts/paths/classify.ts";
import { OVERRIDE_HEADERS } from "../../contracts/paths/methods.ts";
import { isGated } from "../../contracts/paths/pattern.ts";
import { pathVectors, vectorRoutes } from "../../contracts/vectors/paths.ts";
import { packageFile } from "../../service/package-file.ts";
import { loadedConfig } from "../../test/support/fixtures.ts";
import { saleConfig } from "../testing/config.ts";
import { layouts, managerOf } from "../testing/edits.ts";
import {
  classifyOverHosts,
  ORIGIN,
  plainTargets,
  requestsFor,
  routeTables,
  targets,
} from "../testing/inputs.ts";
import { send, startSite } from "../testing/site.ts";

const edge = { origin: `https://${ORIGIN}` };
const readsAreOpen = [
  { path: "/*/checkout", methods: ["DELETE"], class: "checkout", room: "sale" },
  { path: "/*/x/*", class: "open" },
  { path: "/*", methods: ["GET"], class: "open" },
  { path: "/*", class: "browse", room: "sale" },
];
const tables = [
  vectorRoutes,
  readsAreOpen,
  ...(await fc.sample(routeTables, { seed: 9, numRuns: 15 })),
];
const WASM = "type.googleapis.com/envoy.extensions.filters.http.wasm.v3.Wasm";

/** In the filter's place, it answers 418 to every request that meets it. */
const markerFilter = {
  "@type": "type.googleapis.com/envoy.extensions.filters.http.fault.v3.HTTPFault",
  abort: { http_status: 418, percentage: { numerator: 100 } },
};

function listenerFor(routes, index, edit) {
  const loaded = loadedConfig({ ...saleConfig, edge, routes });
  const bootstrap = parse(
    renderEnvoy(loaded, { port: 0, wasmPath: packageFile("dist/filter.wasm") }),
  );
  edit?.(bootstrap, { loaded });
  managerOf(bootstrap).access_log = [];
  const listener = { ...bootstrap.static_resources.listeners[0], name: `table_${index}` };
  return JSON.parse(JSON.stringify(listener), (_key, value) =>
    value?.["@type"] === WASM ? markerFilter : value,
  );
}

describe.each(layouts)("the routes of $layout", ({ edit }) => {
  it("leave the filter on whenever a reading is gated, and off for plain core and open", async () => {
    const listeners = tables.map((routes, index) => listenerFor(routes, index, edit));
    await using site = await startSite(
      {},
      { workers: 1, edit: (bootstrap) => (bootstrap.static_resources.listeners = listeners) },
    );
    const bound = JSON.parse(await site.admin("/listeners?format=json")).listener_statuses;
    const seen = { gated: 0, core: 0, open: 0 };

    for (const [index, routes] of tables.entries()) {
      const port = bound.find(({ name }) => name === `table_${index}`).local_address.socket_address
        .port_value;
      const pool = new Pool(`http://127.0.0.1:${port}`);
      const classify = createClassifier(routes);
      const requests = await fc.sample(requestsFor(fc.oneof(targets, plainTargets)), {
        seed: index,
        numRuns: 300,
      });
      for (const request of index === 0 ? pathVectors : requests) {
        const { method, target, headers } = request;
        const { status } = await send(pool, target, headers, method);
        const expected = classifyOverHosts(classify, request);
        const hasOneHost = (headers.host.startsWith(ORIGIN) ? /^[^,]+$/ : /^$/).test(
          headers["x-forwarded-host"] ?? "",
        );
        const hasOneMethod =
          !OVERRIDE_HEADERS.some((name) => name in headers) &&
          method !== "PROPFIND" &&
          !(method === "POST" && expected.class === "open");
        const isPlain = hasOneHost && hasOneMethod && /^(\/\w[\w.]*)*\/?$/.test(target);
        if (!isGated(expected) && (!isPlain || expected.class === "other")) continue;
        seen[isGated(expected) ? "gated" : expected.class]++;
        expect(status, JSON.stringify({ routes, request })).toBe(isGated(expected) ? 418 : 200);
      }
      await pool.close();
    }
    expect(seen.gated).toBeGreaterThan(500);
    expect(seen.core).toBeGreaterThan(30);
    expect(seen.open).toBeGreaterThan(10);
  });
});
