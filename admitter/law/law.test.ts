import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { lawWith } from "../testing/open-loop.ts";
import { costsOf } from "./routes.ts";
import { lawStateSchema } from "./state.ts";

const MIN_RATE = 0.2;
const TARGET = { targets: { latencyP99: "40ms" } };
const causes = (run) => new Set(run.decisions.map(({ cause }) => cause));
const hasBraked = (run) => run.decisions.some(({ brakeUnits }) => brakeUnits !== null);

describe("with no target", () => {
  it.each([
    ["a slow route that begins later", { routes: { "/pay": { requests: 5, latencyMs: 1500 } } }],
    ["long polls inside the main route", { slow: [15, 30_000] }],
  ])("does not lower the rate for %s", (_, change) => {
    const run = lawWith();
    run(60);
    expect(run(120, change).admitPerSecond).toBeGreaterThan(25);
    expect(causes(run)).toEqual(new Set(["slowStart"]));
    expect(Math.min(...run.decisions.slice(60).map((it) => it.admitPerSecond))).toBeGreaterThan(25);
  });

  it("does not lower the rate when a third party slows one route", () => {
    const run = lawWith();
    const { admitPerSecond } = run(90, { routes: { "/pay": { requests: 20, latencyMs: 50 } } });
    const slowed = run(120, { routes: { "/pay": { requests: 20, latencyMs: 3000 } } });
    expect(slowed.admitPerSecond / admitPerSecond).toBeCloseTo(1, 1);
    expect(causes(run)).toEqual(new Set(["slowStart"]));
  });

  it("does not take a quiet site's long polls for a queue", () => {
    const run = lawWith();
    run(60, { offered: 1 });
    run(5, { offered: 0, slow: [2, 30_000] });
    expect(causes(run)).not.toContain("overload");
  });

  it("lowers the rate when every route takes three times as long, and sheds nothing", () => {
    const run = lawWith();
    run(60, { latencyMs: 16 });
    const queueing = run(30, { latencyMs: 48 });
    expect(queueing.admitPerSecond).toBeLessThan(25);
    expect(queueing.reason).toMatch(/^requests take [23]\.\d times their normal time$/);
    expect(hasBraked(run)).toBe(false);
  });

  it("learns a new normal time when halving the load does not help", () => {
    const run = lawWith();
    run(60, { offered: 1000 });
    expect(run(5, { offered: 1000, latencyMs: 128 }).cause).toBe("overload");
    expect(run(20, { offered: 400, latencyMs: 128 }).cause).toBe("slowStart");
    expect(run.state.routes[0].normalMs).toBeGreaterThan(100);
  });

  it("soon forgets an overload that came while nobody was waiting", () => {
    const run = lawWith();
    run(60, { offered: 1000, waiting: 0 });
    run(1, { offered: 1000, latencyMs: 128, waiting: 0 });
    expect(run(8, { offered: 1000, latencyMs: 128 }).cause).toBe("overload");
    expect(run(30, { offered: 850 }).admitPerSecond).toBeGreaterThan(250);
  });

  it("is back within 45 s of a short overload where visits are short", () => {
    const run = lawWith();
    run(60, { offered: 1000 });
    expect(run(6, { offered: 1000, latencyMs: 128 }).cause).toBe("overload");
    expect(run(1, { offered: 500 }).cause).toBe("latency");
    run(45, { offered: 500 });
    expect(run.state.ceiling.units ?? Infinity).toBeGreaterThan(1300);
  });

  it("does not take one burst for a busy server", () => {
    const ceilingAfter = (burstMs) => {
      const run = lawWith();
      run(60, { offered: 20, latencyMs: 15 });
      run(120, { offered: 20, latencyMs: 40 });
      run(5, { offered: 20, latencyMs: burstMs });
      return run(1, { offered: 20, latencyMs: 40 }).ceilingUnits;
    };
    expect(ceilingAfter(550)).toBeGreaterThan(0.85 * ceilingAfter(40));
  });

  it("follows a cache that warms", () => {
    const run = lawWith();
    run(20, { latencyMs: 64 });
    run(60, { latencyMs: 16 });
    expect(run.state.routes[0].normalMs).toBeCloseTo(16, -0.5);
  });

  it("learns what each route costs from its normal time", () => {
    const run = lawWith();
    const routes = {
      "/buy": { requests: 10, latencyMs: 24 },
      "/api": { requests: 10, latencyMs: 4 },
    };
    run(30, { routes });
    const costs = costsOf(run.state.routes, new Set());
    expect([...costs.values()].map((cost) => cost.toFixed(1))).toEqual(["1.0", "3.1", "0.5"]);
  });

  it("lowers the rate when requests fail", () => {
    const run = lawWith();
    run(30);
    expect(run(2, { errors: 20 })).toMatchObject({
      admitPerSecond: MIN_RATE,
      reason: "20% of requests fail or hang at the backend",
    });
  });

  it("sees a backend that hangs before anything has timed out", () => {
    const run = lawWith();
    run(20);
    const reason = "100% of requests fail or hang at the backend";
    expect(run(2, { capacity: 0 })).toMatchObject({ admitPerSecond: MIN_RATE, reason });
    expect(run(5, { capacity: 0 }).brakeUnits).toBeLessThan(50);
  });

  it("does not take a stall for the backend's capacity", () => {
    const run = lawWith();
    run(60);
    run(3, { capacity: 0 });
    expect(run(2).cause).toBe("slowStart");
    expect(hasBraked(run)).toBe(false);
  });
});

describe("the brake", () => {
  it.each([
    ["no target", {}, 4096],
    ["a target", TARGET, 256],
  ])("with %s, sheds only while a long queue is growing", (_, settings, latencyMs) => {
    const run = lawWith(settings);
    run(30);
    expect(run(8, { latencyMs }).cause).toBe("overload");
    expect(hasBraked(run)).toBe(false);
    expect(run(4, { latencyMs, capacity: 70 }).brakeUnits).toBeLessThan(70);
    expect(run(15).brakeUnits).toBeNull();
  });

  it("sheds nothing for one slow second", () => {
    const run = lawWith(TARGET);
    run(30);
    expect(run(1, { latencyMs: 500, capacity: 60 }).brakeUnits).toBeNull();
    expect(run(1).admitPerSecond).toBeGreaterThan(25);
  });

  it("is kept through a restart, with the rate", () => {
    const run = lawWith(TARGET);
    run(20);
    const { brakeUnits } = run(4, { latencyMs: 256, capacity: 60 });
    expect(brakeUnits).toBeLessThan(60);
    const restarted = lawWith(TARGET, structuredClone(run.state));
    expect(restarted(2, { silent: true })).toMatchObject({ admitPerSecond: MIN_RATE, brakeUnits });
  });
});

describe("with a latency target", () => {
  it.each([4, 20, 100, 3000])(
    "at %d requests a second, falls in 2 s and is back in 30",
    (offered) => {
      const run = lawWith({ ...TARGET, limits: { requestsPerSecond: 1e6 } });
      expect(run(60, { offered }).admitPerSecond).toBeGreaterThan(offered / 4);
      expect(run(2, { offered, latencyMs: 128 })).toMatchObject({
        admitPerSecond: MIN_RATE,
        reason: "P99 latency is 128 ms, over 40 ms",
      });
      expect(run(20, { offered, latencyMs: 128 }).admitPerSecond).toBe(MIN_RATE);
      expect(run(30, { offered }).admitPerSecond).toBeGreaterThan(offered / 4);
    },
  );

  it("ignores a short run of pauses, but not a tail that stays slow", () => {
    const run = lawWith(TARGET);
    run(30, { offered: 300 });
    run(3, { offered: 300, slow: [30, 128] });
    run(10, { offered: 300 });
    expect(causes(run)).toEqual(new Set(["slowStart"]));
    const slowTail = run(10, { offered: 300, slow: [30, 128] });
    expect(slowTail.reason).toMatch(/^P99 latency is \d+ ms, over 40 ms$/);
    expect(slowTail.admitPerSecond).toBeLessThan(75);
  });

  it("holds a route to its own target, and leaves it out of the other", () => {
    const run = lawWith({
      ...TARGET,
      routes: [{ path: "/pay/*", class: "core", latencyP99: "3s" }],
    });
    const paying = (latencyMs) => ({ routes: { "/pay/*": { requests: 10, latencyMs } } });
    expect(run(60, paying(1500))).toMatchObject({
      cause: "slowStart",
      reason: expect.not.stringContaining("relaxed"),
    });
    expect(run(2, paying(4096))).toMatchObject({
      admitPerSecond: MIN_RATE,
      reason: expect.stringMatching(/^P99 latency of \/pay\/\* is 409\d ms, over 3000 ms$/),
    });
  });

  it("relaxes it for a backend that is slow when idle, says so, and takes that back", () => {
    const run = lawWith(TARGET);
    const relaxed = run(30, { offered: 20, latencyMs: 64 });
    expect(relaxed.reason).toMatch(/relaxed from 40 ms to 12\d ms, because the idle backend's P99/);
    expect(relaxed.admitPerSecond).toBeGreaterThan(5);
    expect(run(60, { offered: 20 }).reason).not.toContain("relaxed");
  });

  it("does not relax it for latency that it has seen only under load", () => {
    const busy = { offered: 1000, latencyMs: 34 };
    expect(lawWith(TARGET)(30, busy).reason).not.toContain("relaxed");
    const run = lawWith(TARGET);
    run(20, { offered: 20 });
    expect(run(30, busy).reason).not.toContain("relaxed");
    expect(run(30, { ...busy, offered: 300 }).reason).not.toContain("relaxed");
    expect(run(30, { ...busy, offered: 300 }).reason).toContain("relaxed");
  });

  it("does not take a flood at start-up for the idle backend", () => {
    expect(lawWith(TARGET)(2, { offered: 2000, latencyMs: 128 }).cause).toBe("overload");
  });

  it.each([
    ["told not to", { relaxLatency: false }, 64],
    ["the backend is broken", {}, 256],
  ])("never relaxes it when %s", (_, settings, latencyMs) => {
    const run = lawWith({ targets: { ...TARGET.targets, ...settings } });
    run(20);
    expect(run(300, { latencyMs })).toMatchObject({
      admitPerSecond: MIN_RATE,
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
    expect(run(20, { cpu: 0.2 }).admitPerSecond).toBeGreaterThan(25);
  });

  it("holds the starting rate for one that has never answered", () => {
    expect(lawWith()(60, { offered: 2000, cpu: null }).admitPerSecond).toBe(1);
    expect(lawWith()(60, { offered: 2000, cpu: 0.01 }).admitPerSecond).toBeGreaterThan(500);
  });

  it("does not queue a quiet site because other jobs use its CPU", () => {
    const run = lawWith({ rooms: { sale: { admitPerSecond: { start: 10 } } } });
    expect(run(60, { offered: 0, cpu: 0.5 }).admitPerSecond).toBe(10);
  });

  it("forgets a signal's ceiling when its query changes", () => {
    const run = lawWith();
    run(30, { cpu: 0.1, offered: 10 });
    expect(run(60, { cpu: 0.9 }).cause).toBe("signal");
    expect(run(1, { cpu: 0.1, query: "another" }).cause).toBe("slowStart");
  });
});

describe("without reports", () => {
  it("holds the starting rate until the first", () => {
    expect(lawWith()(100, { silent: true })).toMatchObject({
      admitPerSecond: 1,
      cause: "noReports",
    });
  });

  it("ignores a short gap, then lowers the rate, but not below the fallback", () => {
    const run = lawWith({ rooms: { sale: { admitPerSecond: { start: 20, fallback: 15 } } } });
    const before = run(130);
    expect(run(2, { silent: true })).toEqual(before);
    expect(run(1, { silent: true }).admitPerSecond).toBeCloseTo(25, -0.5);
    expect(run(60, { silent: true }).admitPerSecond).toBe(15);
    expect(run(1).cause).toBe("slowStart");
  });
});

it("gives a fallback that follows what the backend has served, and what overloaded it", () => {
  const run = lawWith({ limits: { requestsPerSecond: 1e6 } });
  expect(run(1, { silent: true, issued: 0 }).fallbackPerSecond).toBe(10);
  expect(run(130, { offered: 4000 }).fallbackPerSecond).toBeCloseTo(1000, -2);
  const { fallbackPerSecond } = run(4, { offered: 4000, capacity: 2400, latencyMs: 512 });
  expect(fallbackPerSecond).toBeGreaterThan(300);
  expect(fallbackPerSecond).toBeLessThan(600);
});

it("lets a first few visitors into a quiet site at once, unless start is set", () => {
  const quiet = { offered: 0, waiting: 0 };
  const run = lawWith();
  expect(run(30, quiet).admitPerSecond).toBe(10);
  expect(run(1, { ...quiet, issued: 10 }).admitPerSecond).toBe(1);
  expect(run(10, quiet).admitPerSecond).toBe(10);
  expect(
    lawWith({ rooms: { sale: { admitPerSecond: { start: 2 } } } })(30, quiet).admitPerSecond,
  ).toBe(2);
});

it("does not raise the rate while nobody uses it", () => {
  const run = lawWith();
  const { admitPerSecond } = run(200, { cpu: 0.63 });
  run(300, { offered: 0, cpu: 0.01 });
  const highest = Math.max(...run.decisions.slice(200).map((it) => it.admitPerSecond));
  expect(highest).toBeLessThan(1.25 * admitPerSecond);
});

it("does not mistake an edge outage for spare capacity", () => {
  const run = lawWith();
  const { admitPerSecond } = run(200, { cpu: 0.63 });
  const learned = structuredClone(run.state.forecast.bins);
  // A silent room is taken to admit as before.
  const down = run(30, { offered: 0, cpu: 0.05, issued: 25, isEdgeDown: true });
  expect(down.admitPerSecond).toBeLessThanOrEqual(admitPerSecond);
  expect(run.state.forecast.bins).toEqual(learned);
  expect(run(10, { cpu: 0.3 }).admitPerSecond).toBeGreaterThan(20);
});

it("with engage: threshold, queues from a breach until the crowd has gone", () => {
  const run = lawWith({ targets: { ...TARGET.targets, engage: "threshold" } });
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
  expect(run(30, { offered: 1000, cpu: 0.3 }).brakeUnits ?? Infinity).toBeGreaterThan(1000);
  const shedding = run(10, { offered: 1000, cpu: 0.9 });
  expect(shedding.brakeUnits).toBeLessThan(900);
  expect(shedding.reason).toBe("tidb-cpu is 90%, over 65%");
  expect(run(40, { offered: 1000, cpu: 0.3 }).brakeUnits ?? Infinity).toBeGreaterThan(1000);
});

it("does not count a fixed room's rate in the minimum of the other rooms", () => {
  const run = lawWith({ rooms: { sale: {}, staff: { admitPerSecond: { fixed: 40 } } } });
  run(20);
  expect(run(2, { latencyMs: 512 }).admitPerSecond).toBe(MIN_RATE);
});

it("does not forecast a crowd's load from five busy testers", () => {
  const run = lawWith({ rooms: { sale: { admitPerSecond: { start: 50 } } } });
  run(1, { offered: 30, issued: 5 });
  expect(run(10, { offered: 30, issued: 0 }).admitPerSecond).toBeGreaterThanOrEqual(50);
});

it("admits nobody whom limits.requestsPerSecond would shed", () => {
  const { cause, admitPerSecond } = lawWith({ limits: { requestsPerSecond: 100 } })(60);
  expect(cause).toBe("requestLimit");
  expect(admitPerSecond).toBeLessThan(25);
});

it.each([{}, TARGET])(
  "keeps the rate in bounds and its state storable, whatever its inputs",
  async (settings) => {
    const second = fc.record({
      offered: fc.constantFrom(0, 1, 30, 1e6),
      latencyMs: fc.constantFrom(1, 35, 90, 50_000),
      cpu: fc.constantFrom(undefined, null, 0, 0.3, 1e9),
      silent: fc.boolean(),
      capacity: fc.constantFrom(0, 10, Infinity),
      issued: fc.constantFrom(0, 1000, undefined),
    });
    const intervals = fc.array(fc.tuple(fc.integer({ min: 1, max: 8 }), second));
    const property = fc.property(intervals, (schedule) => {
      const run = lawWith({
        ...settings,
        rooms: { sale: { admitPerSecond: { min: 2, max: 500 } } },
      });
      for (const [seconds, conditions] of schedule) {
        const { admitPerSecond, fallbackPerSecond, brakeUnits, reason } = run(seconds, conditions);
        expect(Math.min(admitPerSecond, fallbackPerSecond)).toBeGreaterThanOrEqual(2);
        expect(Math.max(admitPerSecond, fallbackPerSecond)).toBeLessThanOrEqual(500);
        expect(brakeUnits ?? 1).toBeGreaterThan(0);
        expect(reason).not.toMatch(/NaN|Infinity/);
        expect(lawStateSchema.parse(JSON.parse(JSON.stringify(run.state)))).toEqual(run.state);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  },
);
