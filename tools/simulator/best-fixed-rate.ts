// Finds the baseline for a simulation: the best fixed rate, given full knowledge of the site.
import { mean } from "../../admitter/index.ts";
import { seededRandom } from "../shared/random.ts";
import { run, type Second } from "./model/run.ts";
import { fixedRate } from "./model/controllers.ts";
import { type Limits, plateauOf, surgeOf } from "./score.ts";
import type { Conditions, Site } from "./site.ts";

const BISECTION_STEPS = 9;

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
    autoscaling: null,
  };
}

/** True if, in the run's second half, P99 is on target in 98% of seconds and mean CPU is too. */
function meetsTargets(seconds: Second[], limits: Limits): boolean {
  const plateau = plateauOf(seconds);
  const over = plateau.filter(({ p99Ms }) => p99Ms > limits.latencyP99Ms);
  const cpu = mean(plateau.map((second) => second.cpu));
  return over.length <= plateau.length / 50 && cpu <= (limits.cpu ?? Infinity);
}

export function bestFixedRate(
  site: Site,
  seconds: Second[],
  limits: Limits,
  seed: number,
): { rate: number; baseline: Second[] } {
  const steady = withMeanConditions(site, seconds);
  const endless = { ...steady, surgeEnds: Infinity };
  const unitsPerPass = (steady.pages + steady.checkoutUnits) * (1 - steady.noShows);
  let [highestGood, lowestBad] = [0, steady.capacity / unitsPerPass];
  for (let step = 0; step < BISECTION_STEPS; step++) {
    const rate = (highestGood + lowestBad) / 2;
    if (meetsTargets(run(endless, fixedRate(rate), seededRandom(seed)), limits)) highestGood = rate;
    else lowestBad = rate;
  }
  return { rate: highestGood, baseline: run(steady, fixedRate(highestGood), seededRandom(seed)) };
}
