import { once } from "node:events";
import { connect } from "node:http2";
import { describe, expect, it } from "vitest";
import { sum } from "../testing/config.ts";
import { layouts } from "../testing/edits.ts";
import { mintPass, withPass } from "../testing/passes.ts";
import { startSite } from "../testing/site.ts";

const ONE_REQUEST = { requestsPerSecond: 0.001 };

describe.each(layouts)("$layout", ({ edit }) => {
  it("gates, times core, and can be switched off and on with the admitter dead", async () => {
    await using site = await startSite({}, { edit, workers: 2 });
    const statusOf = async (path, headers) => (await site.get(path, headers)).status;
    expect(await statusOf("/pay/../sale/x")).toBe(403);
    expect(await statusOf("/sale/x", withPass())).toBe(200);
    expect(await statusOf("/pay/a")).toBe(200);
    await expect.poll(site.totals).toMatchObject({ forwarded: { core: 1, browse: 1 } });
    await expect.poll(() => sum(site.totals().latency)).toBe(2);

    site.admitter.close();
    await site.admin("/runtime_modify?surgegate.enabled=0", "POST");
    await expect.poll(() => statusOf("/sale/x")).toBe(200);
    await site.admin("/runtime_modify?surgegate.enabled=100", "POST");
    await expect.poll(() => statusOf("/sale/x")).toBe(403);
  });
});

describe("the filter in Envoy", () => {
  it("in shadow mode counts each verdict and refuses nobody", async () => {
    await using site = await startSite({ mode: "shadow", limits: ONE_REQUEST }, { workers: 1 });
    for (const headers of [{}, withPass(), withPass()])
      expect((await site.get("/sale/x", headers)).status).toBe(200);
    const totals = { forwarded: { browse: 3 }, shed: { browse: 1 }, withoutPass: 1 };
    await expect.poll(site.totals).toMatchObject(totals);
    for (const code of ["allowed", "pass_required", "over_rate_limit"]) {
      await expect.poll(() => site.stat(`surgegate_filter_shadow_${code}_total`)).toBe(1);
    }
    expect(await site.admin("/stats/prometheus")).toContain("\nsurgegate_filter_allowed_total{} 0");
  });

  it("sheds with no pass, no key and no admitter when passes are not required", async () => {
    const input = { filter: { requirePass: false }, admitter: undefined, limits: ONE_REQUEST };
    await using site = await startSite(input, { secrets: {}, workers: 2 });
    expect((await site.get("/sale/x")).status).toBe(200);
    const { status, headers } = await site.get("/sale/x");
    expect(status).toBe(429);
    expect(Number(headers["retry-after"])).toBeGreaterThan(900);
    expect(site.lines.join()).not.toContain("surgegate:");
  });

  it("speaks HTTP/2, where a cookie comes in pieces", async () => {
    await using site = await startSite({ limits: ONE_REQUEST }, { workers: 1 });
    const session = connect(site.envoy.url);
    async function statusOf(path, cookie = []) {
      const [headers] = await once(session.request({ ":path": path, cookie }).resume(), "response");
      return headers[":status"];
    }
    const cookies = ["a=b", `surgegate_pass_sale=${mintPass()}`];
    expect(await statusOf("/pay/%2e%2e/sale/x")).toBe(403);
    expect(await statusOf("/sale/x", cookies)).toBe(200);
    expect(await statusOf("/sale/x", cookies)).toBe(429);
    expect(await statusOf("/pay/a")).toBe(200);
    session.destroy();
  });
});
