// Finds the baseline for a simulation: the best fixed rate, given full knowledge of the site.
import { mean } from "../../admitter/index.ts";
import { seededRandom } from "../shared/random.ts";
import { run, type Second } from "./model/run.ts";
import { fixedRate } from "./model/controllers.ts";
import { unitsPerPass } from "./model/request-kinds.ts";
import { isOverTarget, type Limits, plateauOf, surgeOf } from "./score.ts";
import type { Conditions, Site } from "./site.ts";

const BISECTION_STEPS = 9;
/**
 * With no latency target, a fixed rate is healthy up to these means. They keep a pool at the top of
 * the 65% to 85% that real apps are held to, and a single shared core in the middle of it.
 */
const HEALTHY = { utilisation: 0.85, delayPerWork: 3 };

/**
 * Returns the site without its stalls, and with each changing condition at its mean. Otherwise the
 * fixed rate would have to suit the worst minute, and would be too easy to beat.
 */
function withMeanConditions(site: Site, seconds: Second[]): Site {
  const meanOf = (key: keyof Conditions): number =>
    mean(surgeOf(seconds).map(({ conditions }) => conditions[key]));
  return {
    ...site,
    capacity: meanOf("capacity"),
    corePerSecond: meanOf("corePerSecond"),
    otherJobs: meanOf("otherJobs"),
    noShows: meanOf("noShows"),
    serviceMs: meanOf("serviceMs"),
    changes: [],
    stalls: [],
    pauses: 0,
    coldCaches: { ...site.coldCaches, slowdown: 1 },
    autoscaling: null,
  };
}

/** True if, in the run's second half, 98% of seconds are on target and the means are too. */
function meetsTargets(seconds: Second[], limits: Limits): boolean {
  const plateau = plateauOf(seconds);
  const over = plateau.filter((second) => isOverTarget(second, limits));
  const meanOf = (key: "cpu" | "utilisation" | "delayMs" | "workMs"): number =>
    mean(plateau.map((second) => second[key]));
  const hasSpareCapacity =
    meanOf("utilisation") <= HEALTHY.utilisation &&
    meanOf("delayMs") <= HEALTHY.delayPerWork * meanOf("workMs");
  return (
    over.length <= plateau.length / 50 &&
    meanOf("cpu") <= (limits.cpu ?? Infinity) &&
    (limits.latencyP99Ms !== null || hasSpareCapacity)
  );
}

export function bestFixedRate(
  site: Site,
  seconds: Second[],
  limits: Limits,
  seed: number,
): { rate: number; baseline: Second[] } {
  const steady = withMeanConditions(site, seconds);
  const endless = { ...steady, surgeEnds: Infinity };
  // The extra half covers what a room admits under its rate.
  let highestGood = 0;
  let lowestBad = steady.capacity / unitsPerPass(steady) + 0.5;
  for (let step = 0; step < BISECTION_STEPS; step++) {
    const rate = (highestGood + lowestBad) / 2;
    if (meetsTargets(run(endless, fixedRate(rate), seededRandom(seed)), limits)) highestGood = rate;
    else lowestBad = rate;
  }
  return { rate: highestGood, baseline: run(steady, fixedRate(highestGood), seededRandom(seed)) };
}
