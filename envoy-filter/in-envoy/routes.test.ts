import * as fc from "fast-check";
import { Pool } from "undici";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { renderEnvoy } from "../../cli/render/envoy/bootstrap.ts";
import { createClassifier } from "../../contracts/paths/classify.ts";
import { pathVectors, vectorRoutes } from "../../contracts/vectors/paths.ts";
import { packageFile } from "../../service/package-file.ts";
import { loadedConfig } from "../../test/support/fixtures.ts";
import { saleConfig } from "../testing/config.ts";
import { layouts, managerOf } from "../testing/edits.ts";
import { classifyOverHosts, hostHeaders, ORIGIN, routeTables, targets } from "../testing/inputs.ts";
import { send, startSite } from "../testing/site.ts";

const edge = { origin: `https://${ORIGIN}` };
const tables = [vectorRoutes, ...(await fc.sample(routeTables, { seed: 9, numRuns: 15 }))];
const WASM = "type.googleapis.com/envoy.extensions.filters.http.wasm.v3.Wasm";

/** In the filter's place, it answers 418 to every request that meets it. */
const telltale = {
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
    value?.["@type"] === WASM ? telltale : value,
  );
}

describe.each(layouts)("the routes of $layout", ({ edit }) => {
  it("leave the filter on whenever a reading is gated, and off for plain core", async () => {
    const listeners = tables.map((routes, index) => listenerFor(routes, index, edit));
    await using site = await startSite(
      {},
      { workers: 1, edit: (bootstrap) => (bootstrap.static_resources.listeners = listeners) },
    );
    const bound = JSON.parse(await site.admin("/listeners?format=json")).listener_statuses;
    const vectors = pathVectors.map(({ target, host }) => [target, { host }]);
    const seen = { gated: 0, plainCore: 0 };

    for (const [index, routes] of tables.entries()) {
      const port = bound.find(({ name }) => name === `table_${index}`).local_address.socket_address
        .port_value;
      const pool = new Pool(`http://127.0.0.1:${port}`);
      const classify = createClassifier(routes);
      const requests = await fc.sample(fc.tuple(targets, hostHeaders), {
        seed: index,
        numRuns: 150,
      });
      for (const [path, headers] of index === 0 ? vectors : requests) {
        const { status } = await send(pool, path, headers);
        const expected = classifyOverHosts(classify, path, headers).class;
        const hasOneHost = (headers.host.startsWith(ORIGIN) ? /^[^,]+$/ : /^$/).test(
          headers["x-forwarded-host"] ?? "",
        );
        const message = JSON.stringify({ routes, path, headers });
        const isGated = expected !== "core" && expected !== "open";
        const isPlainCore = expected === "core" && hasOneHost && /^(\/\w[\w.]*)*\/?$/.test(path);
        if (!isGated && !isPlainCore) continue;
        seen[isGated ? "gated" : "plainCore"]++;
        expect(status, message).toBe(isGated ? 418 : 200);
      }
      await pool.close();
    }
    expect(seen.gated).toBeGreaterThan(500);
    expect(seen.plainCore).toBeGreaterThan(30);
  });
});
