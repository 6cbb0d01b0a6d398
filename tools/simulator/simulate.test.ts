import { describe, expect, it } from "vitest";
import { loadedConfig } from "../../test/support/fixtures.ts";
import { page } from "./report/page.ts";
import { SCENARIOS } from "./scenarios.ts";
import { misses, plateauOf } from "./score.ts";
import { simulate } from "./simulate.ts";
import { REFERENCE_SITE, resized } from "./site.ts";

const cpu = { name: "db-cpu", prometheus: "http://127.0.0.1:9090", query: "cpu", limit: 0.65 };
const configWith = (settings) => loadedConfig({ rooms: { sale: {} }, ...settings }).config;
const meanOf = (seconds, key) => seconds.reduce((sum, it) => sum + it[key], 0) / seconds.length;

describe("the law, with default settings", () => {
  const withTargets = Object.entries(SCENARIOS).filter(([, { targets }]) => targets);

  it.each(withTargets)("meets its targets in %s", (_, scenario) => {
    const { score } = simulate(scenario, 1).law;
    expect(misses(score, scenario.targets), JSON.stringify(score)).toEqual([]);
  });

  it("forms one line for one surge, and clears it", () => {
    const { run } = simulate(SCENARIOS["short-surge"], 1).law;
    const queueing = run.map(({ waiting }) => (waiting > 0 ? "Q" : "-")).join("");
    expect(queueing).toMatch(/^-*Q+-+$/);
  });
});

describe("with a team's config", () => {
  it("finds the fixed rate that arithmetic gives, and steers to the team's own limit", () => {
    const config = configWith({ targets: { signals: [{ ...cpu, limit: "50%" }] } });
    const { law, fixed } = simulate(SCENARIOS.giveaway, 1, config);
    expect(fixed.rate / ((0.5 * 10_500 - 150) / 12)).toBeCloseTo(1, 1);
    expect(meanOf(plateauOf(law.run), "cpu")).toBeCloseTo(0.49, 1);
    expect(law.run.at(-1).decision.signal).toBe("db-cpu");
  });

  it("keeps to the room's max, and says what it could not model", () => {
    const config = configWith({
      rooms: { sale: { admitPerSecond: { max: 200 } } },
      targets: { signals: [{ ...cpu, name: "disk", query: "queue", limit: 8 }] },
    });
    const { law, notes } = simulate(SCENARIOS.giveaway, 1, config);
    expect(law.run.at(-1)).toMatchObject({ rate: 200, decision: { cause: "roomMax" } });
    expect(notes).toEqual([expect.stringContaining("disk")]);
  });

  it("reaches capacity in seconds when visits are short", () => {
    const config = configWith({ targets: { visitLength: "4s", signals: [cpu] } });
    const site = { ...resized(REFERENCE_SITE, 0.05), rampSeconds: 2 };
    const { score } = simulate({ about: "", site }, 1, config).law;
    expect(score.fullAfterSeconds).toBeLessThan(20);
    expect(score.overTarget).toBeLessThan(2);
    expect(score.purchases).toBeGreaterThan(90);
  });

  it("holds both targets by shedding alone", () => {
    const settings = { rooms: {}, filter: { requirePass: false }, targets: { signals: [cpu] } };
    const site = { ...REFERENCE_SITE, surgePerSecond: 900 };
    const { run, score } = simulate({ about: "", site }, 1, configWith(settings)).law;
    expect(meanOf(plateauOf(run), "cpu")).toBeCloseTo(0.64, 1);
    expect(score.overTarget).toBeLessThan(2);
    expect(score.checkoutsShed).toBeLessThan(0.1);
  });
});

it("writes the same page for the same seed, with text kept as text", async () => {
  const scenario = { ...SCENARIOS.small, about: "<script>" };
  const [first, again, other] = await Promise.all(
    [7, 7, 8].map((seed) => page("small", simulate(scenario, seed))),
  );
  expect(again).toBe(first);
  expect(other).not.toBe(first);
  expect(first.match(/<svg/g)).toHaveLength(6);
  expect(first).not.toMatch(/<script|NaN|Infinity|https?:/);
});
