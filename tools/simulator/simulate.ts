import { type Config, configSchema } from "../../contracts/config/config.ts";
import { seededRandom } from "../shared/random.ts";
import { bestFixedRate } from "./best-fixed-rate.ts";
import { run, type Second } from "./model/run.ts";
import { fixedRate, AdmitterController } from "./model/controllers.ts";
import type { Scenario } from "./scenarios.ts";
import { type Limits, score, type Score } from "./score.ts";
import type { Site } from "./site.ts";

export interface Simulation {
  about: string;
  seed: number;
  site: Site;
  limits: Limits;
  /** What the model could not take from the config. */
  notes: string[];
  law: { run: Second[]; score: Score };
  fixed: { rate: number; run: Second[]; score: Score };
}

/** The model has its own routes. The admitter needs to know only which of them is the checkout. */
const MODEL_ROUTES: Config["routes"] = [{ path: "/checkout", class: "checkout" }];

const USUAL_VISIT_MS = 120_000;

/**
 * Default settings, with a request limit too high for any site to reach. A site with a latency
 * curve also gets the reference case's targets, and a pool gets none.
 */
function defaultConfig(site: Site): Config {
  const signals = [{ name: "cpu", prometheus: "http://127.0.0.1", query: "cpu", limit: 0.65 }];
  return configSchema.parse({
    rooms: Object.fromEntries(site.roomWeights.map((_, room) => [`room-${room}`, {}])),
    limits: { requestsPerSecond: 1_000_000 },
    targets: site.pool === null ? { latencyP99: "40ms", signals } : {},
  });
}

/** Adapts the site to the config's number of rooms and to its `visitLength`. */
function fitSite(site: Site, { rooms, targets }: Config): Site {
  const count = Math.max(1, Object.keys(rooms).length);
  const even = Array.from({ length: count }, () => 1 / count);
  const scaled = (seconds: number): number =>
    Math.ceil((seconds * targets.visitLengthMs) / USUAL_VISIT_MS);
  const from = scaled(site.checkoutAt.from);
  return {
    ...site,
    roomWeights: count === site.roomWeights.length ? site.roomWeights : even,
    checkoutAt: { from, to: Math.max(from + 1, scaled(site.checkoutAt.to)) },
    browsingSeconds: scaled(site.browsingSeconds),
    pickUpSeconds: scaled(site.pickUpSeconds),
  };
}

/** Runs the real law on a scenario, and the best fixed rate beside it. */
export function simulate(scenario: Scenario, seed: number, given?: Config): Simulation {
  const whole = given ?? defaultConfig(scenario.site);
  const site = fitSite(scenario.site, whole);
  // The model has only one resource. Every ratio signal measures it, and the others are left out.
  const signals = whole.targets.signals.filter(({ unit }) => unit === "ratio" && site.hasCpuSignal);
  const leftOut = (given?.targets.signals ?? []).filter((signal) => !signals.includes(signal));
  const config = { ...whole, routes: MODEL_ROUTES, targets: { ...whole.targets, signals } };
  const limits = {
    latencyP99Ms: scenario.judgedAtMs ?? config.targets.latencyP99Ms,
    cpu: signals.length === 0 ? null : Math.min(...signals.map(({ limit }) => limit)),
  };

  const byLaw = run(
    site,
    new AdmitterController(site, config, seededRandom(~seed)),
    seededRandom(seed),
  );
  const { rate, baseline } = bestFixedRate(site, byLaw, limits, seed);
  const byFixed = run(site, fixedRate(rate), seededRandom(seed));
  return {
    about: scenario.about,
    seed,
    site,
    limits,
    notes: leftOut.map(({ name }) => `The model has nothing for the signal ${name} to measure.`),
    law: { run: byLaw, score: score(byLaw, baseline, limits) },
    fixed: { rate, run: byFixed, score: score(byFixed, baseline, limits) },
  };
}
