import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { filterVersion } from "../../render/envoy/settings.ts";
import { isGated } from "../../contracts/paths/pattern.ts";
import { keyFingerprint, parsePassKeys } from "../../contracts/tokens/keys.ts";
import { passVectors, vectorKeys } from "../../contracts/vectors/passes.ts";
import { pathVectors, vectorRoutes } from "../../contracts/vectors/paths.ts";
import { secrets } from "../../test/support/fixtures.ts";
import { share, sum } from "../testing/config.ts";
import { mintPass, withPass } from "../testing/passes.ts";
import { startSite } from "../testing/site.ts";

describe("the gate in Envoy", () => {
  let site;
  beforeAll(async () => {
    site = await startSite({ routes: vectorRoutes });
  });
  afterAll(() => site.stop());

  it.each(pathVectors)("reads $method $target $headers", async (vector) => {
    const { method, target, headers, expected } = vector;
    const bare = await site.request(vector);
    const pass = withPass(mintPass({ room: expected.room }));
    const holding = await site.request({ ...vector, headers: { ...headers, ...pass } });
    expect(bare.status).toBe(isGated(expected) ? 403 : 200);
    const passed = { status: 200, body: method === "HEAD" ? "" : target };
    expect(holding).toMatchObject(expected.class === "ambiguous" ? { status: 403 } : passed);
  });

  it("checks each pass vector, in the header and in the cookie", async () => {
    for (const { name, token, opens } of passVectors(Math.floor(Date.now() / 1000))) {
      for (const headers of [withPass(token), { cookie: `a=b; surgegate_pass_sale=${token}` }]) {
        const browse = await site.get("/sale/x", headers);
        const checkout = await site.get("/sale/checkout", headers);
        const expected = { all: [200, 200], checkout: [403, 200], none: [403, 403] }[opens];
        expect([browse.status, checkout.status], name).toEqual(expected);
      }
    }
  });

  it("refuses with a problem that is never cached", async () => {
    const { headers, body } = await site.get("/sale/x");
    expect(headers["content-type"]).toBe("application/problem+json");
    expect(headers["cache-control"]).toBe("no-store");
    expect(JSON.parse(body)).toMatchObject({ status: 403, code: "pass_required" });
  });

  it("keeps the secrets out of the config dump and the log", async () => {
    const shown = (await site.admin("/config_dump")) + site.lines.join("\n");
    expect(shown).toContain("SURGEGATE_PASS_KEYS");
    for (const { secret } of parsePassKeys(vectorKeys)) expect(shown).not.toContain(secret);
    expect(shown).not.toContain(secrets.SURGEGATE_CONTROL_KEY);
  });
});

describe("the exchange with the admitter", () => {
  it("reports each request once, core too, and enforces the share", async () => {
    await using site = await startSite();
    const paths = ["/pay/a", "/pay/a%20b", "/about", "/sale/x", "/sale/y", "/sale/checkout"];
    for (const path of paths) await site.get(path, withPass());
    await site.get("/sale/x");

    const forwarded = { core: 3, browse: 2, checkout: 1 };
    await expect.poll(site.totals).toMatchObject({ forwarded, withoutPass: 1 });
    await expect.poll(() => sum(site.totals().latency)).toBe(6);
    expect(sum(site.totals().unitsByPassAge)).toBe(7);
    const configVersion = filterVersion(site.loaded);
    const keyFingerprints = await Promise.all(parsePassKeys(vectorKeys).map(keyFingerprint));
    expect(site.admitter.reports.at(-1)).toMatchObject({ configVersion, keyFingerprints });
    await expect.poll(() => site.stat("surgegate_filter_allowed_total")).toBe(3);
    await expect.poll(() => site.stat("surgegate_filter_pass_required_total")).toBe(1);

    site.admitter.answer = (response) =>
      response.end(JSON.stringify(share({ requestsPerSecond: 0 })));
    await expect.poll(async () => (await site.get("/sale/x", withPass())).status).toBe(429);
    expect((await site.get("/pay/a")).status).toBe(200);
  });
});

describe("an Envoy with no secrets", () => {
  it("closes gated routes, says why, and lets core go on", async () => {
    const none = { SURGEGATE_PASS_KEYS: "", SURGEGATE_CONTROL_KEY: "" };
    await using site = await startSite({}, { secrets: none });
    expect((await site.get("/sale/x", withPass())).status).toBe(403);
    expect((await site.get("/pay/a")).status).toBe(200);
    await expect
      .poll(() => site.lines.join("\n"))
      .toContain("gated routes are closed: set SURGEGATE_PASS_KEYS");
  });
});
