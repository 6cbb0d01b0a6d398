// Tests the law on traffic that is written out here. tools/simulator/ tests it in a closed loop.
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { LATENCY_BUCKETS, PASS_AGE_BINS } from "../../contracts/messages/filter.ts";
import { loadedConfig } from "../../test/support/fixtures.ts";
import { addLists } from "../numbers.ts";
import { histogram } from "../testing/reports.ts";
import { policyFrom } from "./inputs.ts";
import { decide } from "./law.ts";
import { initialState, lawStateSchema } from "./state.ts";

/** Returns a function that runs some seconds of steady traffic and gives the last decision. */
function lawWith(settings = {}, state = initialState()) {
  const policy = policyFrom(loadedConfig({ rooms: { sale: {} }, ...settings }).config);
  let decision = null;
  function run(seconds, second = {}) {
    const { offered = 100, latencyMs = 8, cpu, silent, hanging, waiting = 500, issued } = second;
    for (let at = 0; at < seconds; at++) {
      const browse = Math.round(Math.min(offered, decision?.brakeUnits ?? Infinity));
      const traffic = {
        forwarded: { core: 0, checkout: 0, browse },
        shed: { checkout: 0, browse: offered - browse },
        unitsByPassAge: PASS_AGE_BINS.map((_, bin) => (bin === 0 ? offered / 4 : 0)),
        started: browse,
        overloadErrors: 0,
        latency: addLists(
          [histogram(hanging ? 0 : browse, latencyMs), histogram(second.delayed ?? 0, 128)],
          LATENCY_BUCKETS,
        ),
      };
      const { query = "cpu" } = second;
      const signal = { name: "tidb-cpu", query, limit: 0.65, unit: "ratio", windowSeconds: null };
      const observation = {
        traffic: silent ? null : traffic,
        signals: cpu === undefined ? [] : [{ ...signal, value: cpu }],
        issuedPerSecond: issued ?? Math.min(offered / 4, decision?.admitPerSecond ?? 0),
        arrivalsPerSecond: waiting / 10,
        waiting,
        isEdgeDown: second.isEdgeDown,
      };
      decision = decide(state, observation, policy, decision);
    }
    return decision;
  }
  return Object.assign(run, { state });
}

describe("latency", () => {
  it.each([4, 20, 100, 3000])(
    "at %d requests a second, falls in 2 s and is back in 30",
    (offered) => {
      const run = lawWith({ limits: { requestsPerSecond: 1e6 } });
      for (const healthySeconds of [5, 20]) {
        expect(run(healthySeconds, { offered }).admitPerSecond).toBeGreaterThanOrEqual(10);
        expect(run(2, { offered, latencyMs: 128 })).toMatchObject({
          admitPerSecond: 1,
          reason: "P99 latency is 128 ms, over 40 ms",
        });
        expect(run(20, { offered, latencyMs: 128 }).admitPerSecond).toBe(1);
        const recovered = run(30, { offered });
        expect(recovered.admitPerSecond).toBeGreaterThanOrEqual(10);
        expect(recovered.brakeUnits).toBeNull();
      }
    },
  );

  it("does not hold the rate at its minimum because of a quiet site's noise", () => {
    const run = lawWith();
    run(20, { offered: 30 });
    expect(run(10, { offered: 30, latencyMs: 32 }).admitPerSecond).toBeGreaterThanOrEqual(10);
    expect(run(3, { offered: 30, latencyMs: 128 }).admitPerSecond).toBe(1);
    expect(run(30, { offered: 30, latencyMs: 32 }).admitPerSecond).toBeGreaterThanOrEqual(10);
  });

  it("sheds nothing for one slow second", () => {
    const run = lawWith();
    run(20);
    expect(run(1, { latencyMs: 500 }).brakeUnits).toBeNull();
    expect(run(1).admitPerSecond).toBeGreaterThanOrEqual(10);
  });

  it("ignores a short run of pauses, but not a tail that stays slow", () => {
    const run = lawWith();
    run(30, { offered: 300 });
    expect(run(4, { offered: 300, delayed: 30 })).toMatchObject({ brakeUnits: null });
    expect(run(10, { offered: 300 }).cause).toBe("slowStart");
    expect(run.state.knee.units).toBeNull();
    expect(run(5, { offered: 300, delayed: 30 }).cause).toBe("overload");
  });

  it("sees a backend that hangs before anything has timed out", () => {
    const run = lawWith();
    run(20);
    const reason = "100% of requests fail or hang at the backend";
    expect(run(2, { hanging: true })).toMatchObject({ admitPerSecond: 1, reason });
    expect(run(5, { hanging: true }).brakeUnits).toBeLessThan(50);
  });

  it("relaxes the target for a backend that is slow when idle, says so, and takes it back", () => {
    const run = lawWith();
    const relaxed = run(15, { offered: 20, latencyMs: 64 });
    expect(relaxed.reason).toMatch(/relaxed from 40 ms to 12\d ms, because the idle backend's P99/);
    expect(relaxed.admitPerSecond).toBeGreaterThanOrEqual(10);
    expect(run(60, { offered: 20 }).reason).not.toContain("relaxed");
  });

  it("does not relax the target for latency that it has seen only under load", () => {
    const busy = { offered: 1000, latencyMs: 34 };
    expect(lawWith()(300, busy).reason).not.toContain("relaxed");
    const run = lawWith();
    run(20, { offered: 20 });
    expect(run(300, busy).reason).not.toContain("relaxed");
    expect(run(15, { ...busy, offered: 300 }).reason).toContain("relaxed");
  });

  it("keeps its rate and brake through a restart in an overload", () => {
    const run = lawWith();
    run(20);
    const { brakeUnits } = run(3, { latencyMs: 256 });
    const restarted = lawWith({}, structuredClone(run.state));
    expect(restarted(2, { silent: true })).toMatchObject({ admitPerSecond: 1, brakeUnits });
  });

  it("does not take a flood at start-up for the idle backend", () => {
    expect(lawWith()(2, { offered: 2000, latencyMs: 128 }).brakeUnits).toBeLessThan(2000);
  });

  it("stops shedding when shedding does not help, and relaxes the target only later", () => {
    const run = lawWith();
    run(20);
    expect(run(3, { latencyMs: 64 }).brakeUnits).toBeLessThan(100);
    expect(run(20, { latencyMs: 64 })).toMatchObject({ admitPerSecond: 1, brakeUnits: null });
    expect(run(45, { latencyMs: 64 }).reason).toContain("relaxed");
  });

  it("does not shed again after a single good second of a slow backend", () => {
    const run = lawWith();
    run(20, { offered: 3000 });
    run(25, { offered: 3000, latencyMs: 64 });
    run(1, { offered: 3000, latencyMs: 32, delayed: 40 });
    expect(run(10, { offered: 3000, latencyMs: 64 }).brakeUnits).toBeNull();
  });

  it.each([
    ["told not to", { targets: { relaxLatency: false } }, 64],
    ["the backend is broken", {}, 256],
  ])("never relaxes when %s", (_, settings, latencyMs) => {
    const run = lawWith(settings);
    run(20);
    expect(run(300, { latencyMs })).toMatchObject({
      admitPerSecond: 1,
      reason: `P99 latency is ${latencyMs} ms, over 40 ms`,
    });
  });
});

describe("signals", () => {
  it("names the signal that limits the rate", () => {
    const run = lawWith();
    run(20, { cpu: 0.2 });
    expect(run(10, { cpu: 0.71 })).toMatchObject({
      cause: "signal",
      signal: "tidb-cpu",
      reason: "tidb-cpu is 71%, over 65%",
    });
  });

  it("never reads a lost one as idle", () => {
    const run = lawWith();
    const { ceilingUnits } = run(30, { cpu: 0.9 });
    expect(run(120, { cpu: null })).toMatchObject({ cause: "signalLost", ceilingUnits });
    expect(run(20, { cpu: 0.2 }).admitPerSecond).toBeGreaterThanOrEqual(10);
  });

  it("holds the starting rate for one that has never answered", () => {
    expect(lawWith()(60, { offered: 2000, cpu: null }).admitPerSecond).toBe(10);
    expect(lawWith()(60, { offered: 2000, cpu: 0.01 }).admitPerSecond).toBeGreaterThan(20);
  });

  it("does not queue a quiet site because other jobs use its CPU", () => {
    expect(lawWith()(60, { offered: 0, cpu: 0.5 }).admitPerSecond).toBeGreaterThanOrEqual(10);
  });
});

describe("without reports", () => {
  it("holds the starting rate until the first", () => {
    expect(lawWith()(100, { silent: true })).toMatchObject({
      admitPerSecond: 10,
      cause: "noReports",
    });
  });

  it("ignores a short gap, then lowers the rate, but not below the fallback", () => {
    const run = lawWith({ rooms: { sale: { admitPerSecond: { start: 50, fallback: 5 } } } });
    const before = run(130);
    expect(run(2, { silent: true })).toEqual(before);
    expect(run(1, { silent: true }).admitPerSecond).toBe(25);
    expect(run(60, { silent: true }).admitPerSecond).toBe(12.5);
    expect(run(1).cause).toBe("slowStart");
  });
});

it("with engage: threshold, queues from a breach until the crowd has gone", () => {
  const run = lawWith({ targets: { engage: "threshold" } });
  run(10, { cpu: 0.6 });
  expect(run(30, { cpu: 0.6, latencyMs: 35 })).toMatchObject({
    admitPerSecond: 100_000,
    cause: "notEngaged",
  });
  expect(run(1, { cpu: 0.7 }).admitPerSecond).toBeLessThan(30);
  expect(run(100, { cpu: 0.64 }).admitPerSecond).toBeLessThan(30);
  expect(run(31, { cpu: 0.1, waiting: 0 }).cause).toBe("notEngaged");
});

it("with requirePass: false, sheds for a signal, and stops when it falls", () => {
  const run = lawWith({ rooms: {}, filter: { requirePass: false } });
  expect(run(30, { offered: 1000, cpu: 0.3 }).brakeUnits).toBeNull();
  const shedding = run(10, { offered: 1000, cpu: 0.9 });
  expect(shedding.brakeUnits).toBeLessThan(900);
  expect(shedding.reason).toBe("tidb-cpu is 90%, over 65%");
  expect(run(40, { offered: 1000, cpu: 0.3 }).brakeUnits ?? Infinity).toBeGreaterThan(1000);
});

it("does not count a fixed room's rate in the minimum of the other rooms", () => {
  const run = lawWith({ rooms: { sale: {}, staff: { admitPerSecond: { fixed: 40 } } } });
  run(20);
  expect(run(2, { latencyMs: 128 }).admitPerSecond).toBe(1);
});

it("does not forecast a crowd's load from five busy testers", () => {
  const run = lawWith({ rooms: { sale: { admitPerSecond: { start: 50 } } } });
  run(1, { offered: 30, issued: 5 });
  expect(run(10, { offered: 30, issued: 0 }).admitPerSecond).toBeGreaterThanOrEqual(50);
});

it("does not mistake an edge outage for spare capacity", () => {
  const rooms = { sale: { admitPerSecond: { fallback: 4 } } };
  const run = lawWith({ rooms, targets: { visitLength: "6s" } });
  run(60, { offered: 100, cpu: 0.64, issued: 25 });
  // A silent room is taken to admit as before, and a hung one is noticed only at a timeout.
  const quiet = { offered: 0, cpu: 0.05, issued: 25 };
  expect(run(4, quiet).admitPerSecond).toBeGreaterThan(50);
  const learned = structuredClone(run.state.forecast.bins);
  const held = { admitPerSecond: 25, cause: "noReports" };
  expect(run(8, { ...quiet, isEdgeDown: true })).toMatchObject(held);
  expect(run(12, quiet)).toMatchObject(held);
  expect(run.state.forecast.bins).toEqual(learned);
  expect(run(5, { offered: 100, cpu: 0.3 }).admitPerSecond).toBeGreaterThan(25);
});

it("keeps the held rate through a dip in admissions", () => {
  const run = lawWith();
  run(200, { offered: 100, cpu: 0.3, issued: 25 });
  run(20, { offered: 0, cpu: 0.05, issued: 25, isEdgeDown: true });
  run(20, { offered: 0, cpu: 0.05, issued: 2 });
  expect(run.state.edgeOutage).toMatchObject({ rate: 25 });
});

it("forgets a signal's ceiling when its query changes", () => {
  const run = lawWith();
  run(30, { cpu: 0.1, offered: 10 });
  expect(run(60, { cpu: 0.9 }).cause).toBe("signal");
  expect(run(1, { cpu: 0.1, query: "another" }).cause).toBe("slowStart");
});

it("admits nobody whom limits.requestsPerSecond would shed", () => {
  const { cause, admitPerSecond } = lawWith({ limits: { requestsPerSecond: 100 } })(30);
  expect({ cause, admitPerSecond }).toEqual({ cause: "requestLimit", admitPerSecond: 1 });
});

it("keeps the rate in bounds and its state storable, whatever its inputs", async () => {
  const second = fc.record({
    offered: fc.constantFrom(0, 1, 30, 1e6),
    latencyMs: fc.constantFrom(1, 35, 90, 50_000),
    cpu: fc.constantFrom(undefined, null, 0, 0.3, 1e9),
    silent: fc.boolean(),
    hanging: fc.boolean(),
  });
  const intervals = fc.array(fc.tuple(fc.integer({ min: 1, max: 8 }), second));
  const property = fc.property(intervals, (schedule) => {
    const run = lawWith({ rooms: { sale: { admitPerSecond: { min: 2, max: 500 } } } });
    for (const [seconds, conditions] of schedule) {
      const { admitPerSecond, brakeUnits, reason } = run(seconds, conditions);
      expect(admitPerSecond).toBeGreaterThanOrEqual(2);
      expect(admitPerSecond).toBeLessThanOrEqual(500);
      expect(brakeUnits ?? 1).toBeGreaterThan(0);
      expect(reason).not.toMatch(/NaN|Infinity/);
    }
    expect(lawStateSchema.parse(JSON.parse(JSON.stringify(run.state)))).toEqual(run.state);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});
