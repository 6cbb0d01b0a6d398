import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { loadedConfig } from "../../test/support/fixtures.ts";
import { sum } from "../numbers.ts";
import { reportingEnvoy } from "../testing/reports.ts";
import { Fleet, MAX_ENVOYS } from "./fleet.ts";
import { grantShare } from "./shares.ts";

const countsOf = ({ latency, routes }) => ({
  answers: sum(latency),
  perSecond: sum(routes.map(({ gated }) => gated)),
});

describe("traffic", () => {
  it("adds up each route over the Envoys, and takes an older filter's traffic as one route", () => {
    const fleet = new Fleet();
    const route = (name, gated) => ({
      name,
      ungated: 0,
      gated,
      latency: [0, gated],
      byPassAge: [],
    });
    const [a, b, older] = ["a", "b", "older"].map((name) => reportingEnvoy(name));
    fleet.record({ ...a.second(), routes: [route("/x", 5)] }, 1000);
    // A pushed config adds /y, whose totals may be from long ago.
    fleet.record({ ...a.second(), routes: [route("/y", 900), route("/x", 12)] }, 2000);
    fleet.record({ ...b.second(), routes: [route("/x", 3)] }, 2000);
    fleet.record(older.second({ browse: 40 }), 2000);
    expect(fleet.takeTraffic(2000).routes).toMatchObject([
      route("/x", 10),
      { name: "other paths", gated: 40 },
    ]);
  });

  it("counts each request once, though reports are lost, repeated or late", () => {
    const [fleet, envoy] = [new Fleet(), reportingEnvoy("a")];
    const [first, lost, third] = [1, 2, 3].map(() => envoy.second({ browse: 100 }));
    fleet.record(first, 1000);
    fleet.record(first, 1100);
    expect(countsOf(fleet.takeTraffic(1500))).toEqual({ answers: 100, perSecond: 100 });
    expect(fleet.takeTraffic(2500)).toBeNull();
    fleet.record(third, 3000);
    fleet.record(lost, 3100);
    expect(countsOf(fleet.takeTraffic(3500))).toEqual({ answers: 200, perSecond: 100 });
    expect(fleet.totals.forwarded.browse).toBe(300);
  });

  it("does not count a running Envoy's first totals as one second's traffic", () => {
    const [fleet, envoy] = [new Fleet(), reportingEnvoy("a", 3_600_000)];
    fleet.record(envoy.second({ browse: 1e6, latencyMs: 900 }), 0);
    fleet.record(envoy.second({ browse: 50 }), 1000);
    expect(countsOf(fleet.takeTraffic(1000))).toEqual({ answers: 50, perSecond: 50 });
  });

  it("assumes that a silent Envoy continues as before, until its share expires", () => {
    const [fleet, steady] = [new Fleet(), reportingEnvoy("steady")];
    fleet.record(reportingEnvoy("silent").second({ browse: 70 }), 0);
    const loads = [1, 2, 3, 4, 5, 6].map((second) => {
      fleet.record(steady.second({ browse: 30 }), second * 1000);
      return countsOf(fleet.takeTraffic(second * 1000)).perSecond;
    });
    expect(loads).toEqual([100, 100, 100, 100, 100, 30]);
  });

  it("holds a bounded number of Envoys, and makes room as they go silent", () => {
    const fleet = new Fleet();
    const report = reportingEnvoy("").second();
    for (let at = 0; at < MAX_ENVOYS; at++) fleet.record({ ...report, instance: `${at}` }, 0);
    expect(fleet.record({ ...report, instance: "new" }, 1000)).toBeNull();
    expect(fleet.record({ ...report, instance: "new" }, 9000)).not.toBeNull();
  });
});

/** Returns a function that runs some seconds of reports and gives each Envoy's last share. */
function fleetUnder(requestsPerSecond, { brakeUnits = null, unreportedEnvoys = 0, onGrant } = {}) {
  const { config } = loadedConfig({ limits: { requestsPerSecond } });
  const [fleet, envoys] = [new Fleet(), new Map()];
  let nowMs = 0;
  return (seconds, demands) => {
    const shares = {};
    for (let second = 0; second < seconds; second++) {
      nowMs += 1000;
      for (const [name, browse] of Object.entries(demands)) {
        if (!envoys.has(name)) envoys.set(name, reportingEnvoy(name));
        const envoy = fleet.record(envoys.get(name).second({ browse }), nowMs);
        shares[name] = grantShare(envoy, fleet.reporting(nowMs), {
          config,
          brakeUnits,
          unreportedEnvoys,
        });
        onGrant?.(fleet.reporting(nowMs));
      }
    }
    return shares;
  };
}

const rates = (shares) => Object.values(shares).map((it) => Math.round(it.requestsPerSecond));

describe("shares", () => {
  it("follow demand as Envoys come, go and restart", () => {
    const run = fleetUnder(1000);
    expect(rates(run(3, { a: 3000, b: 1000 }))).toEqual([738, 262]);
    expect(rates(run(9, { a: 1000, b: 3000 }))).toEqual([263, 737]);
    expect(rates(run(12, { a: 2000, b: 2000, c: 2000 }))).toEqual([333, 333, 333]);
    expect(rates(run(7, { a: 2000, restarted: 2000 }))).toEqual([500, 500]);
    expect(rates(run(7, { a: 2000 }))).toEqual([1000]);
  });

  it("cover a newcomer's demand at once while there is enough for all", () => {
    const run = fleetUnder(1000);
    run(3, { a: 100 });
    expect(rates(run(1, { newcomer: 100, a: 100 }))).toEqual([500, 500]);
  });

  it("give every Envoy something when there are more Envoys than tokens", () => {
    const shares = Object.values(fleetUnder(2)(3, { a: 50, b: 50, c: 1, d: 0, e: 9 }));
    const parts = shares.map((share) => share.requestsPerSecond);
    expect(Math.min(...parts)).toBeGreaterThan(0);
    expect(sum(parts)).toBeCloseTo(2);
    expect(sum(shares.map((share) => share.fallbackRequestsPerSecond))).toBeCloseTo(2);
  });

  it("divide the brake too", () => {
    const { a, b } = fleetUnder(5000, { brakeUnits: 200 })(3, { a: 300, b: 100 });
    expect([a.unitsPerSecond, b.unitsPerSecond].map(Math.round)).toEqual([148, 52]);
  });

  it("keep a part for Envoys that have not reported since the admitter restarted", () => {
    expect(rates(fleetUnder(900, { unreportedEnvoys: 2 })(1, { a: 5000 }))).toEqual([300]);
  });

  it("never add up to more than the limit while every Envoy is saturated", async () => {
    const demands = fc.dictionary(
      fc.constantFrom("a", "b", "c", "d"),
      fc.integer({ min: 100, max: 9000 }),
    );
    const onGrant = (envoys) =>
      expect(sum(envoys.map((envoy) => envoy.sharePerSecond))).toBeLessThanOrEqual(100 + 1e-9);
    const property = fc.property(fc.array(demands, { maxLength: 12 }), (seconds) => {
      const run = fleetUnder(100, { onGrant });
      for (const second of seconds) run(1, second);
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });
});
