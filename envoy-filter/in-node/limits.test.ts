import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { share } from "../testing/config.ts";
import { MockEnvoy } from "../testing/mock-envoy.ts";
import { mintPass, withPass } from "../testing/passes.ts";

const BROWSE = "/sale/x";
const CHECKOUT = "/sale/checkout";

function shedding(requestsPerSecond, more = {}) {
  const input = { filter: { requirePass: false }, limits: { requestsPerSecond }, ...more };
  return new MockEnvoy(input, { workers: 4 });
}

function braking(unitsPerSecond) {
  const envoy = shedding(5000);
  envoy.answer = share({ unitsPerSecond });
  envoy.advance(200);
  return envoy;
}

/** Offers requests evenly, and counts those that pass. */
function offer(envoy, { perSecond, seconds, path = BROWSE, headers }) {
  let passed = 0;
  for (let i = 0; i < perSecond * seconds; i++) {
    envoy.advance(1000 / perSecond);
    if (envoy.send(path, headers).status === 200) passed++;
  }
  return passed;
}

function drain(envoy, path = BROWSE, headers = {}) {
  let passed = 0;
  while (envoy.send(path, headers).status === 200) passed++;
  return passed;
}

describe("the shared bucket", () => {
  it.each([
    [0.1, 600, 10],
    [1.5, 100, 100],
    [40, 10, 400],
    [5000, 2, 10_000],
  ])("under saturation passes within a fiftieth of a rate of %s", (rate, seconds, perSecond) => {
    const envoy = shedding(rate);
    drain(envoy);
    const ratio = offer(envoy, { perSecond, seconds }) / (rate * seconds);
    expect(Math.abs(ratio - 1)).toBeLessThan(0.02);
  });

  it("starts with one second's worth, at least one", () => {
    expect([0.2, 10, 400].map((rate) => drain(shedding(rate), CHECKOUT))).toEqual([1, 10, 400]);
  });

  it("passes no more than burst + rate × time in any window, on any workers", async () => {
    const step = fc.record({
      waitMs: fc.constantFrom(0, 1, 19, 21, 300, 1500),
      count: fc.nat(400),
      worker: fc.nat(3),
      path: fc.constantFrom(BROWSE, CHECKOUT),
    });
    const property = fc.property(
      fc.constantFrom(0.5, 3, 500, 800),
      fc.array(step),
      (rate, steps) => {
        const envoy = shedding(rate);
        const burst = Math.max(1, rate);
        let allowed = burst;
        for (const { waitMs, count, worker, path } of steps) {
          envoy.advance(waitMs);
          allowed = Math.min(burst, allowed + (rate * waitMs) / 1000);
          for (let i = 0; i < count; i++)
            if (envoy.send(path, {}, { worker }).status === 200) allowed--;
          expect(allowed).toBeGreaterThan(-1e-6);
        }
      },
    );
    await fc.assert(property, { seed: 6, numRuns: 40 });
  });

  it("refuses nothing just under its rate, though workers take tokens ahead", () => {
    expect(offer(shedding(2000), { perSecond: 1960, seconds: 5 })).toBe(1960 * 5);
  });

  it("is not filled anew when the host's version counter wraps around", () => {
    const envoy = shedding(10);
    envoy.writes = 0xffffffff - 5;
    expect(drain(envoy, CHECKOUT)).toBe(10);
  });

  it("gives the last token to one of two workers that race for it", () => {
    const envoy = shedding(1);
    const statuses = [];
    envoy.beforeWrite = () => {
      envoy.beforeWrite = undefined;
      statuses.push(envoy.send(BROWSE, {}, { worker: 1 }).status);
    };
    statuses.push(envoy.send(BROWSE, {}, { worker: 0 }).status);
    expect(statuses).toEqual([200, 429]);
  });

  it.each([0.07, 0.5, 1, 3, 100])("quotes a Retry-After that is true at a rate of %s", (rate) => {
    for (const path of [BROWSE, CHECKOUT]) {
      const envoy = shedding(rate);
      drain(envoy, path);
      const { code, headers } = envoy.send(path);
      expect(code).toBe("over_rate_limit");
      envoy.advance((headers["retry-after"] - 1) * 1000);
      expect(envoy.send(path).status).toBe(429);
      envoy.advance(1000);
      expect(envoy.send(path).status).toBe(200);
    }
  });
});

describe("browse and checkout", () => {
  it.each([
    ["the share", () => shedding(100)],
    ["the brake", () => braking(100)],
  ])("sheds browse first under %s", (_name, start) => {
    const envoy = start();
    for (let i = 0; i < 50; i++) {
      drain(envoy);
      expect(envoy.send(CHECKOUT).status).toBe(200);
      envoy.advance(100);
    }
  });

  it.each([
    ["share", () => shedding(0.5)],
    ["brake", () => braking(2)],
  ])("keeps the next tokens for a refused checkout under a tiny %s", (_name, start) => {
    const envoy = start();
    drain(envoy);
    offer(envoy, { perSecond: 20, seconds: Number(envoy.send(CHECKOUT).headers["retry-after"]) });
    expect(envoy.send(CHECKOUT).status).toBe(200);
    expect(offer(envoy, { perSecond: 20, seconds: 5 })).toBeGreaterThan(0);
  });

  it("keeps no reserve where there is no checkout route", () => {
    expect(drain(shedding(10, { routes: [{ path: "/*", class: "browse" }] }))).toBe(10);
  });

  it("counts a checkout as five units of the brake", () => {
    const envoy = braking(50);
    expect(drain(envoy, CHECKOUT)).toBe(10);
    expect(envoy.send(CHECKOUT).code).toBe("over_capacity");
    expect(offer(envoy, { perSecond: 100, seconds: 10.05, path: CHECKOUT })).toBe(100);
  });
});

describe("a pass's own bucket", () => {
  const limits = { requestsPerSecond: 50, perPass: { perSecond: 2, burst: 10 } };

  it("holds a busy pass to its rate over all workers, at no cost to the others", () => {
    const envoy = new MockEnvoy({ limits }, { workers: 4 });
    const headers = withPass();
    expect(drain(envoy, BROWSE, headers)).toBe(10);
    expect(offer(envoy, { perSecond: 1000, seconds: 5.1, headers })).toBe(10);
    expect(envoy.send(BROWSE, headers).code).toBe("over_pass_limit");
    for (let i = 0; i < 35; i++) expect(envoy.send(BROWSE, withPass()).status).toBe(200);
  });

  it("stays with a pass that is renewed", () => {
    const envoy = new MockEnvoy({ limits });
    drain(envoy, BROWSE, withPass(mintPass({ jti: "a" })));
    expect(envoy.send(BROWSE, withPass(mintPass({ jti: "a", exp: 4e10 }))).status).toBe(429);
  });

  it("is not charged for a request that is shed", () => {
    const envoy = new MockEnvoy({
      limits: { requestsPerSecond: 1, perPass: { perSecond: 0.001, burst: 2 } },
    });
    expect(offer(envoy, { perSecond: 20, seconds: 3, headers: withPass() })).toBe(2);
  });

  it("never refuses a pass for another's requests, and uses a table of fixed size", () => {
    const envoy = new MockEnvoy({
      limits: { requestsPerSecond: 1e6, perPass: { perSecond: 0.001, burst: 1 } },
    });
    const passes = Array.from({ length: 20_000 }, (_, id) => mintPass({ jti: `visitor ${id}` }));
    expect(passes.filter((pass) => envoy.send(BROWSE, withPass(pass)).status !== 200)).toEqual([]);
    expect(envoy.shared.size).toBeGreaterThan(11_000);
    expect(envoy.shared.size).toBeLessThan(16_400);
  });
});
