// The law, one second at a time, on traffic that is written out here. tools/simulator/ closes the loop.
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { LATENCY_BUCKETS, PASS_AGE_BINS } from "../../contracts/messages/filter.ts";
import { loadedConfig } from "../../test/support/fixtures.ts";
import { addLists } from "../numbers.ts";
import { histogram } from "../testing/reports.ts";
import { policyFrom } from "./inputs.ts";
import { decide } from "./law.ts";
import { initialState, lawStateSchema } from "./state.ts";

/** Each call of the result plays some seconds of steady requests, under a crowd, and decides. */
function lawWith(settings = {}, state = initialState()) {
  const policy = policyFrom(loadedConfig({ rooms: { sale: {} }, ...settings }).config);
  let decision = null;
  function play(seconds, second = {}) {
    const { asked = 100, latencyMs = 8, cpu, silent, hanging, waiting = 500, issued } = second;
    for (let at = 0; at < seconds; at++) {
      const browse = Math.round(Math.min(asked, decision?.brakeUnits ?? Infinity));
      const traffic = {
        forwarded: { core: 0, checkout: 0, browse },
        shed: { checkout: 0, browse: asked - browse },
        unitsByPassAge: PASS_AGE_BINS.map((_, bin) => (bin === 0 ? asked / 4 : 0)),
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
        issuedPerSecond: issued ?? Math.min(asked / 4, decision?.admitPerSecond ?? 0),
        arrivalsPerSecond: waiting / 10,
        waiting,
        isEdgeDown: second.isEdgeDown,
      };
      decision = decide(state, observation, policy, decision);
    }
    return decision;
  }
  return Object.assign(play, { state });
}

describe("latency", () => {
  it.each([4, 20, 100, 3000])(
    "at %d requests a second, falls in 2 s and is back in 30",
    (asked) => {
      const play = lawWith({ limits: { requestsPerSecond: 1e6 } });
      for (const healthySeconds of [5, 20]) {
        expect(play(healthySeconds, { asked }).admitPerSecond).toBeGreaterThanOrEqual(10);
        expect(play(2, { asked, latencyMs: 128 })).toMatchObject({
          admitPerSecond: 1,
          reason: "P99 latency is 128 ms, over 40 ms",
        });
        expect(play(20, { asked, latencyMs: 128 }).admitPerSecond).toBe(1);
        const recovered = play(30, { asked });
        expect(recovered.admitPerSecond).toBeGreaterThanOrEqual(10);
        expect(recovered.brakeUnits).toBeNull();
      }
    },
  );

  it("does not let a quiet site's noise starve the line for good", () => {
    const play = lawWith();
    play(20, { asked: 30 });
    expect(play(10, { asked: 30, latencyMs: 32 }).admitPerSecond).toBeGreaterThanOrEqual(10);
    expect(play(3, { asked: 30, latencyMs: 128 }).admitPerSecond).toBe(1);
    expect(play(30, { asked: 30, latencyMs: 32 }).admitPerSecond).toBeGreaterThanOrEqual(10);
  });

  it("sheds nothing for one slow second", () => {
    const play = lawWith();
    play(20);
    expect(play(1, { latencyMs: 500 }).brakeUnits).toBeNull();
    expect(play(1).admitPerSecond).toBeGreaterThanOrEqual(10);
  });

  it("overlooks a short run of pauses, but not a tail that stays slow", () => {
    const play = lawWith();
    play(30, { asked: 300 });
    expect(play(4, { asked: 300, delayed: 30 })).toMatchObject({ brakeUnits: null });
    expect(play(10, { asked: 300 }).cause).toBe("slowStart");
    expect(play.state.knee.units).toBeNull();
    expect(play(5, { asked: 300, delayed: 30 }).cause).toBe("overload");
  });

  it("sees a backend that hangs before anything has timed out", () => {
    const play = lawWith();
    play(20);
    const reason = "100% of requests fail or hang at the backend";
    expect(play(2, { hanging: true })).toMatchObject({ admitPerSecond: 1, reason });
    expect(play(5, { hanging: true }).brakeUnits).toBeLessThan(50);
  });

  it("relaxes the target for a backend that is slow when idle, says so, and takes it back", () => {
    const play = lawWith();
    const relaxed = play(15, { asked: 20, latencyMs: 64 });
    expect(relaxed.reason).toMatch(/relaxed from 40 ms to 12\d ms, because the idle backend's P99/);
    expect(relaxed.admitPerSecond).toBeGreaterThanOrEqual(10);
    expect(play(60, { asked: 20 }).reason).not.toContain("relaxed");
  });

  it("does not relax the target for latency that it has seen only under load", () => {
    const busy = { asked: 1000, latencyMs: 34 };
    expect(lawWith()(300, busy).reason).not.toContain("relaxed");
    const play = lawWith();
    play(20, { asked: 20 });
    expect(play(300, busy).reason).not.toContain("relaxed");
    expect(play(15, { ...busy, asked: 300 }).reason).toContain("relaxed");
  });

  it("keeps its rate and brake through a restart in an overload", () => {
    const play = lawWith();
    play(20);
    const { brakeUnits } = play(3, { latencyMs: 256 });
    const restarted = lawWith({}, structuredClone(play.state));
    expect(restarted(2, { silent: true })).toMatchObject({ admitPerSecond: 1, brakeUnits });
  });

  it("does not take a flood at start-up for the idle backend", () => {
    expect(lawWith()(2, { asked: 2000, latencyMs: 128 }).brakeUnits).toBeLessThan(2000);
  });

  it("stops shedding when shedding does not help, and relaxes the target only later", () => {
    const play = lawWith();
    play(20);
    expect(play(3, { latencyMs: 64 }).brakeUnits).toBeLessThan(100);
    expect(play(20, { latencyMs: 64 })).toMatchObject({ admitPerSecond: 1, brakeUnits: null });
    expect(play(45, { latencyMs: 64 }).reason).toContain("relaxed");
  });

  it("does not shed afresh after the odd second in which a slow backend is not hot", () => {
    const play = lawWith();
    play(20, { asked: 3000 });
    play(25, { asked: 3000, latencyMs: 64 });
    play(1, { asked: 3000, latencyMs: 32, delayed: 40 });
    expect(play(10, { asked: 3000, latencyMs: 64 }).brakeUnits).toBeNull();
  });

  it.each([
    ["told not to", { targets: { relaxLatency: false } }, 64],
    ["the backend is broken", {}, 256],
  ])("never relaxes when %s", (_, settings, latencyMs) => {
    const play = lawWith(settings);
    play(20);
    expect(play(300, { latencyMs })).toMatchObject({
      admitPerSecond: 1,
      reason: `P99 latency is ${latencyMs} ms, over 40 ms`,
    });
  });
});

describe("signals", () => {
  it("names the one that binds", () => {
    const play = lawWith();
    play(20, { cpu: 0.2 });
    expect(play(10, { cpu: 0.71 })).toMatchObject({
      cause: "signal",
      signal: "tidb-cpu",
      reason: "tidb-cpu is 71%, over 65%",
    });
  });

  it("never reads a lost one as idle", () => {
    const play = lawWith();
    const { ceilingUnits } = play(30, { cpu: 0.9 });
    expect(play(120, { cpu: null })).toMatchObject({ cause: "signalLost", ceilingUnits });
    expect(play(20, { cpu: 0.2 }).admitPerSecond).toBeGreaterThanOrEqual(10);
  });

  it("holds the starting rate for one that has never answered", () => {
    expect(lawWith()(60, { asked: 2000, cpu: null }).admitPerSecond).toBe(10);
    expect(lawWith()(60, { asked: 2000, cpu: 0.01 }).admitPerSecond).toBeGreaterThan(20);
  });

  it("does not queue a quiet site because other jobs use its CPU", () => {
    expect(lawWith()(60, { asked: 0, cpu: 0.5 }).admitPerSecond).toBeGreaterThanOrEqual(10);
  });
});

describe("without reports", () => {
  it("holds the starting rate until the first", () => {
    expect(lawWith()(100, { silent: true })).toMatchObject({
      admitPerSecond: 10,
      cause: "noReports",
    });
  });

  it("rides out a short gap, then lowers the rate, but not below the fallback", () => {
    const play = lawWith({ rooms: { sale: { admitPerSecond: { start: 50, fallback: 5 } } } });
    const before = play(130);
    expect(play(2, { silent: true })).toEqual(before);
    expect(play(1, { silent: true }).admitPerSecond).toBe(25);
    expect(play(60, { silent: true }).admitPerSecond).toBe(12.5);
    expect(play(1).cause).toBe("slowStart");
  });
});

it("with engage: threshold, queues from a breach until the crowd has gone", () => {
  const play = lawWith({ targets: { engage: "threshold" } });
  play(10, { cpu: 0.6 });
  expect(play(30, { cpu: 0.6, latencyMs: 35 })).toMatchObject({
    admitPerSecond: 100_000,
    cause: "notEngaged",
  });
  expect(play(1, { cpu: 0.7 }).admitPerSecond).toBeLessThan(30);
  expect(play(100, { cpu: 0.64 }).admitPerSecond).toBeLessThan(30);
  expect(play(31, { cpu: 0.1, waiting: 0 }).cause).toBe("notEngaged");
});

it("with requirePass: false, sheds for a signal, and stops when it falls", () => {
  const play = lawWith({ rooms: {}, filter: { requirePass: false } });
  expect(play(30, { asked: 1000, cpu: 0.3 }).brakeUnits).toBeNull();
  const shedding = play(10, { asked: 1000, cpu: 0.9 });
  expect(shedding.brakeUnits).toBeLessThan(900);
  expect(shedding.reason).toBe("tidb-cpu is 90%, over 65%");
  expect(play(40, { asked: 1000, cpu: 0.3 }).brakeUnits ?? Infinity).toBeGreaterThan(1000);
});

it("does not count a fixed room's rate in the least that the others get", () => {
  const play = lawWith({ rooms: { sale: {}, staff: { admitPerSecond: { fixed: 40 } } } });
  play(20);
  expect(play(2, { latencyMs: 128 }).admitPerSecond).toBe(1);
});

it("does not judge a crowd by five busy testers", () => {
  const play = lawWith({ rooms: { sale: { admitPerSecond: { start: 50 } } } });
  play(1, { asked: 30, issued: 5 });
  expect(play(10, { asked: 30, issued: 0 }).admitPerSecond).toBeGreaterThanOrEqual(50);
});

it("does not take the quiet of a dead edge for spare capacity", () => {
  const rooms = { sale: { admitPerSecond: { fallback: 4 } } };
  const play = lawWith({ rooms, targets: { visitLength: "6s" } });
  play(60, { asked: 100, cpu: 0.64, issued: 25 });
  // A silent room is taken to admit as before, and a hung one is noticed only at a timeout.
  const quiet = { asked: 0, cpu: 0.05, issued: 25 };
  expect(play(4, quiet).admitPerSecond).toBeGreaterThan(50);
  const learned = structuredClone(play.state.forecast.bins);
  const held = { admitPerSecond: 25, cause: "noReports" };
  expect(play(8, { ...quiet, isEdgeDown: true })).toMatchObject(held);
  expect(play(12, quiet)).toMatchObject(held);
  expect(play.state.forecast.bins).toEqual(learned);
  expect(play(5, { asked: 100, cpu: 0.3 }).admitPerSecond).toBeGreaterThan(25);
});

it("keeps the held rate through a dip in admissions", () => {
  const play = lawWith();
  play(200, { asked: 100, cpu: 0.3, issued: 25 });
  play(20, { asked: 0, cpu: 0.05, issued: 25, isEdgeDown: true });
  play(20, { asked: 0, cpu: 0.05, issued: 2 });
  expect(play.state.edgeOutage).toMatchObject({ rate: 25 });
});

it("forgets a signal's ceiling when its query changes", () => {
  const play = lawWith();
  play(30, { cpu: 0.1, asked: 10 });
  expect(play(60, { cpu: 0.9 }).cause).toBe("signal");
  expect(play(1, { cpu: 0.1, query: "another" }).cause).toBe("slowStart");
});

it("admits nobody whom limits.requestsPerSecond would shed", () => {
  const { cause, admitPerSecond } = lawWith({ limits: { requestsPerSecond: 100 } })(30);
  expect({ cause, admitPerSecond }).toEqual({ cause: "requestLimit", admitPerSecond: 1 });
});

it("keeps the rate in bounds and its state storable, whatever it is shown", async () => {
  const second = fc.record({
    asked: fc.constantFrom(0, 1, 30, 1e6),
    latencyMs: fc.constantFrom(1, 35, 90, 50_000),
    cpu: fc.constantFrom(undefined, null, 0, 0.3, 1e9),
    silent: fc.boolean(),
    hanging: fc.boolean(),
  });
  const intervals = fc.array(fc.tuple(fc.integer({ min: 1, max: 8 }), second));
  const property = fc.property(intervals, (played) => {
    const play = lawWith({ rooms: { sale: { admitPerSecond: { min: 2, max: 500 } } } });
    for (const [seconds, shown] of played) {
      const { admitPerSecond, brakeUnits, reason } = play(seconds, shown);
      expect(admitPerSecond).toBeGreaterThanOrEqual(2);
      expect(admitPerSecond).toBeLessThanOrEqual(500);
      expect(brakeUnits ?? 1).toBeGreaterThan(0);
      expect(reason).not.toMatch(/NaN|Infinity/);
    }
    expect(lawStateSchema.parse(JSON.parse(JSON.stringify(play.state)))).toEqual(play.state);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});
