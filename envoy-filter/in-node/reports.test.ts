import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { latencyBucketTopMs, PASS_AGE_BINS } from "../../contracts/messages/filter.ts";
import { share, sum } from "../testing/config.ts";
import { damaged } from "../testing/inputs.ts";
import { MockEnvoy, settingsFor } from "../testing/mock-envoy.ts";
import { mintPass, withPass } from "../testing/passes.ts";

const bucketOf = (ms) =>
  Array.from({ length: 127 }, (_, i) => latencyBucketTopMs(i)).filter((top) => top < ms).length;
const sampled = (totals) => totals.latency.flatMap((count, bucket) => Array(count).fill(bucket));
const answered = (status, ms) => ({
  ":status": String(status),
  "x-envoy-upstream-service-time": String(ms),
});

function burstOf(envoy) {
  envoy.advance(1000);
  let passed = 0;
  while (envoy.send("/sale/checkout", withPass()).status === 200) passed++;
  return passed;
}

describe("reports", () => {
  it("come once a second from an Envoy, whatever its workers and configs", () => {
    const envoy = new MockEnvoy({}, { workers: 4 });
    envoy.configure(JSON.stringify({ ...settingsFor(), configVersion: "pushed" }));
    envoy.advance(10_000);
    expect(envoy.reports.map((report) => report.uptimeMs / 1000)).toEqual([
      0, 1, 2, 3, 4, 5, 6, 7, 8, 9,
    ]);
    expect(new Set(envoy.reports.map((it) => it.instance + it.configVersion)).size).toBe(1);
    expect(envoy.reports[0].configVersion).toBe("pushed");
  });

  it("come from the config in force again when Envoy drops a newer one", () => {
    const envoy = new MockEnvoy();
    envoy.configure(JSON.stringify({ ...settingsFor(), configVersion: "dropped" }));
    envoy.dropNewest();
    envoy.advance(5000);
    expect(envoy.reports.at(-1).configVersion).toBe(settingsFor().configVersion);
  });

  it("put each latency in the contract's bucket, and count overload errors", () => {
    const envoy = new MockEnvoy();
    const times = [0, 1, 39, 40, 1023, 999_999];
    for (const ms of times) envoy.open("/about").end(answered({ 39: 502, 40: 503 }[ms] ?? 500, ms));
    const totals = envoy.totals();
    expect(sampled(totals)).toEqual(times.map((ms) => bucketOf(ms + 0.5)));
    expect(totals.overloadErrors).toBe(2);
  });

  it("time a timeout and a client that gave up, but no stalled upload", () => {
    const envoy = new MockEnvoy();
    envoy
      .open("/about")
      .end({ ":status": "200" }, { "response.backend_latency": 30, "request.duration": 900 });
    envoy.open("/about").end({ ":status": "504" }, { "request.duration": 500 });
    const posted = envoy.open("/about", {}, { hasBody: true });
    posted.finishUpload();
    posted.end({}, { "request.duration": 700 });
    envoy.open("/about", {}, { hasBody: true }).end({}, { "request.duration": 9000 });
    expect(sampled(envoy.totals())).toEqual([30, 500, 700].map(bucketOf));
  });

  it("count an upload that ends in trailers as forwarded while the backend keeps it", () => {
    const envoy = new MockEnvoy();
    envoy.open("/about", {}, { hasBody: true }).sendTrailers();
    expect(envoy.totals().forwarded.core).toBe(1);
  });

  it("count and time each route under its name, through a config that reorders them", () => {
    const envoy = new MockEnvoy();
    envoy.open("/sale/x", withPass()).end(answered(200, 30));
    envoy.open("/sale/checkout", withPass()).end(answered(200, 300));
    envoy.open("/about").end(answered(200, 3));
    envoy.advance(200);
    const settings = settingsFor();
    const first = { path: "/new", name: "/new", class: "core" };
    envoy.configure(JSON.stringify({ ...settings, routes: [first, ...settings.routes] }));
    envoy.open("/sale/y", withPass()).end(answered(200, 30));
    envoy.advance(1200);
    const timed = envoy.reports.at(-1).routes.filter(({ latency }) => latency.length > 0);
    expect(
      timed.map((it) => [it.name, it.ungated, it.gated, sum(it.byPassAge), sampled(it)]),
    ).toEqual([
      ["other paths", 1, 0, 0, [bucketOf(3.5)]],
      ["/sale/checkout", 0, 1, 1, [bucketOf(300.5)]],
      ["/sale/*", 0, 2, 2, [bucketOf(30.5), bucketOf(30.5)]],
    ]);
  });

  it("name at most 32 routes, first those with a target, and count the rest together", () => {
    const routes = Array.from({ length: 200 }, (_, at) => ({
      path: `/${at}/"${"x".repeat(200)}`,
      class: "browse",
      room: "sale",
    }));
    routes[199].latencyP99 = "1s";
    const envoy = new MockEnvoy({ routes });
    for (const { path } of routes) envoy.open(path, withPass()).end(answered(200, 999_999));
    envoy.advance(1200);
    const report = envoy.reports.at(-1);
    expect(report.routes.map(({ gated }) => gated)).toEqual([168, ...Array(32).fill(1)]);
    expect(report.routes.at(-1).name).toMatch(/^\/199\/%22x+$/);
    // An admitter accepts 64 KiB, and running totals grow by a digit at a time.
    expect(JSON.stringify(report).replaceAll(/\b\d\b/g, "1234567890").length).toBeLessThan(65_536);
  });

  it("count demand by the age of the pass, shed or not", () => {
    const envoy = new MockEnvoy({ limits: { requestsPerSecond: 1 } });
    const aged = (seconds) => withPass(mintPass({ iat: envoy.wallClockMs / 1000 - seconds }));
    for (const age of PASS_AGE_BINS) envoy.send("/sale/x", aged(age + 0.5));
    envoy.send("/sale/checkout", aged(-30));
    const totals = envoy.totals();
    expect(totals.unitsByPassAge).toEqual(PASS_AGE_BINS.map((age) => (age === 0 ? 6 : 1)));
    expect(totals).toMatchObject({ forwarded: { browse: 1 }, shed: { browse: 13, checkout: 1 } });
    expect(sum(totals.latency)).toBe(1);
  });
});

describe("a share", () => {
  it("replaces the configured rate, expires to its fallback, and comes back", () => {
    const envoy = new MockEnvoy({ limits: { requestsPerSecond: 30 } }, { workers: 2 });
    expect(burstOf(envoy)).toBe(30);
    envoy.answer = share({
      requestsPerSecond: 20,
      unitsPerSecond: 50,
      fallbackRequestsPerSecond: 15,
    });
    envoy.advance(1200);
    expect(burstOf(envoy)).toBe(10);
    envoy.answer = undefined;
    envoy.advance(5000);
    expect(burstOf(envoy)).toBe(15);
    envoy.answer = share({ requestsPerSecond: 20 });
    envoy.advance(1200);
    expect(burstOf(envoy)).toBe(20);
  });

  it("sets a mode that outlasts it, until a config is pushed", () => {
    const envoy = new MockEnvoy();
    envoy.answer = share({ mode: "shadow" });
    envoy.advance(200);
    envoy.answer = undefined;
    envoy.advance(10_000);
    expect(envoy.send("/sale/x").status).toBe(200);
    envoy.configure(JSON.stringify(settingsFor({ mode: "enforce" })));
    expect(envoy.send("/sale/x").status).toBe(403);
    envoy.configure(JSON.stringify(settingsFor({ mode: "off" })));
    expect(envoy.send("/sale/x").status).toBe(200);
  });

  it.each([
    { requestsPerSecond: -1 },
    { requestsPerSecond: "5" },
    { unitsPerSecond: undefined },
    { perPass: { perSecond: 0, burst: 1 } },
    { fallbackRequestsPerSecond: null },
  ])("is ignored whole with %j", (fault) => {
    const envoy = new MockEnvoy();
    envoy.answer = share({ mode: "off", ...fault });
    envoy.advance(300);
    expect(envoy.send("/sale/x").status).toBe(403);
    expect(envoy.stat("reports_failed_total")).toBe(1);
  });
});

describe("damaged JSON", () => {
  const pieces = ['"', ",", "-", "e999", "e-320", "null", "[", "}", "\\", "0", "\xff"];

  it("never traps the filter, as a share", async () => {
    const envoy = new MockEnvoy();
    const bodies = damaged(fc.constant(JSON.stringify(share({ unitsPerSecond: 1 }))), pieces);
    const property = fc.property(bodies, (body) => {
      envoy.answer = { body };
      envoy.advance(1000);
      expect([200, 429]).toContain(envoy.send("/sale/checkout", withPass()).status);
    });
    await fc.assert(property, { seed: 7, numRuns: 500 });
  });

  it("never traps the filter, as settings, and changes nothing when it is rejected", async () => {
    const property = fc.property(
      damaged(fc.constant(JSON.stringify(settingsFor({ mode: "off" }))), pieces),
      (text) => {
        const envoy = new MockEnvoy();
        const isAccepted = envoy.configure(text);
        envoy.advance(100);
        expect(envoy.send("/sale/x").status).toBe(isAccepted ? 200 : 403);
        expect(envoy.log.some((line) => line.includes("settings are rejected"))).toBe(!isAccepted);
      },
    );
    await fc.assert(property, { seed: 8, numRuns: 300 });
  });
});
