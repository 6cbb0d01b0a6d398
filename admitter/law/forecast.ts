// Step 4: the load that is already promised. A pass brings load for as long as the visit lasts,
// and often most of it at the end, so the law learns what a pass brings at each age.
// No-shows need no signal of their own: the load is per pass issued.
import { z } from "zod";
import { PASS_AGE_BINS } from "../../contracts/messages/filter.ts";
import { clamp, mean, remember, sumOf } from "../numbers.ts";
import type { Timing } from "./inputs.ts";
import { RECENT_SECONDS } from "./load.ts";

const OLDEST_SECONDS = 900;
/** What a visit is taken to cost until the site has shown otherwise. */
const GUESSED_VISIT_UNITS = 12;

/** The filter's last bin has no end, and is left out. */
const BINS = PASS_AGE_BINS.slice(1).map((to, bin) => ({ from: PASS_AGE_BINS[bin] ?? 0, to }));
type Bin = (typeof BINS)[number];

export const forecastStateSchema = z.object({
  /** Passes issued in each second, newest first. */
  issued: z.array(z.number()).default(() => []),
  /** For each bin, fading sums of the units asked for and of the passes that were that old. */
  bins: z.array(z.object({ units: z.number(), passes: z.number() })).default(() => []),
});

export type ForecastState = z.output<typeof forecastStateSchema>;

/** The highest steady rate that keeps the load under a ceiling. It may be negative. */
export type RateUnder = (ceilingUnits: number) => number;

export function recordIssued(state: ForecastState, passes: number): void {
  remember(state.issued, passes, OLDEST_SECONDS);
}

/** Of the passes issued so far, how many are in a bin this many seconds from now. */
function passesIn(state: ForecastState, { from, to }: Bin, seconds: number): number {
  let passes = 0;
  const end = Math.min(to - seconds, state.issued.length);
  for (let age = Math.max(0, from - seconds); age < end; age++) passes += state.issued[age] ?? 0;
  return passes;
}

export function learnLoadByAge(state: ForecastState, unitsByAge: number[], timing: Timing): void {
  const kept = 1 - 1 / timing.memory;
  state.bins = BINS.map((bin, index) => ({
    units: (state.bins[index]?.units ?? 0) * kept + (unitsByAge[index] ?? 0),
    passes: (state.bins[index]?.passes ?? 0) * kept + passesIn(state, bin, 0),
  }));
}

/** Units a second for one pass. An age that few have reached is taken to be like the one before. */
function loadByAge(state: ForecastState, timing: Timing): (Bin & { perPass: number })[] {
  const guessWeight = 3 * timing.memory;
  const even = GUESSED_VISIT_UNITS / timing.visit;
  let younger = 1;
  return BINS.map((bin, index) => {
    const { units = 0, passes = 0 } = state.bins[index] ?? {};
    const guess = bin.from < timing.visit ? Math.max(younger, even) : 0;
    younger = (units + guessWeight * guess) / (passes + guessWeight);
    return { ...bin, perPass: younger };
  });
}

/**
 * At each horizon, load = load now + the change that issued passes will bring + rate × what one
 * pass a second adds by then. Solving for the rate gives one answer a horizon; the lowest holds.
 */
export function forecast(state: ForecastState, loadNow: number, timing: Timing): RateUnder {
  const bins = loadByAge(state, timing);
  const due = (seconds: number): number =>
    sumOf(bins, (bin) => bin.perPass * passesIn(state, bin, seconds));
  const dueNow = mean(Array.from({ length: RECENT_SECONDS }, (_, ago) => due(-ago)));
  const horizons = timing.horizons.map((seconds) => ({
    promised: loadNow + due(seconds) - dueNow,
    perRate: sumOf(bins, (bin) => bin.perPass * clamp(seconds - bin.from, 0, bin.to - bin.from)),
  }));
  return (ceilingUnits) =>
    Math.min(...horizons.map(({ promised, perRate }) => (ceilingUnits - promised) / perRate));
}
