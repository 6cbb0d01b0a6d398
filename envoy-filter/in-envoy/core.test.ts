import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { scratchFolder } from "../../test/support/fixtures.ts";
import { compileFilter } from "../compile.ts";
import { managerOf, pastePieces, pluginOf } from "../testing/edits.ts";
import { withPass } from "../testing/passes.ts";
import { startSite } from "../testing/site.ts";

/** A backend that keeps requests for a path ending in /hold until `release()`. */
function holdingBackend() {
  const held = [];
  const handle = (request, response) =>
    request.url.endsWith("/hold") ? held.push(response) : response.end();
  return { held, handle, release: () => held.forEach((response) => response.end()) };
}

describe("a trap in the filter (envoy 38801)", () => {
  const folder = scratchFolder();
  const wasmPath = join(folder.path, "trap.wasm");
  beforeAll(async () =>
    writeFile(wasmPath, await compileFilter("envoy-filter/assembly/test-modules/trap.ts", 0)),
  );
  afterAll(folder.remove);

  const withPolicy = (policy) => (bootstrap) =>
    (pluginOf(managerOf(bootstrap)).failure_policy = policy);

  it.each([
    { name: "FAIL_RELOAD, as rendered", edit: undefined, settlesOn: 403 },
    { name: "FAIL_RELOAD, pasted", edit: pastePieces, settlesOn: 403 },
    { name: "FAIL_CLOSED", edit: withPolicy("FAIL_CLOSED"), settlesOn: 503 },
    { name: "FAIL_OPEN", edit: withPolicy("FAIL_OPEN"), settlesOn: 200 },
  ])("fails no payment and hangs nobody under $name", async ({ edit, settlesOn }) => {
    const backend = holdingBackend();
    await using site = await startSite({}, { wasmPath, edit, handle: backend.handle, workers: 1 });
    const payment = site.get("/pay/hold");
    await expect.poll(() => backend.held.length).toBe(1);

    expect([200, 503]).toContain((await site.get("/sale/trap")).status);
    expect((await site.get("/pay/a")).status).toBe(200);
    backend.release();
    expect((await payment).status).toBe(200);
    await expect.poll(async () => (await site.get("/sale/x")).status).toBe(settlesOn);
    await expect.poll(() => site.totals()?.forwarded.core).toBe(2);
  });
});

describe("core requests", () => {
  it("go on while gated ones have used up their pool, and are not held to Envoy's 1,024", async () => {
    const backend = holdingBackend();
    const edit = (bootstrap) => {
      const gated = bootstrap.static_resources.clusters.find(
        ({ name }) => name === "backend_gated",
      );
      gated.circuit_breakers.thresholds[0].max_requests = 20;
    };
    await using site = await startSite({}, { edit, handle: backend.handle, workers: 1 });
    const gated = Array.from({ length: 20 }, () => site.get("/sale/hold", withPass()));
    await expect.poll(() => backend.held.length).toBe(20);
    expect((await site.get("/sale/x", withPass())).status).toBe(503);

    const payments = [];
    while (payments.length < 1100) {
      payments.push(...Array.from({ length: 275 }, () => site.get("/pay/hold")));
      await expect.poll(() => backend.held.length).toBe(20 + payments.length);
    }
    expect((await site.get("/pay/a%20b")).status).toBe(200);
    backend.release();
    const statuses = (await Promise.all([...gated, ...payments])).map(({ status }) => status);
    expect(new Set(statuses)).toEqual(new Set([200]));
  });
});
