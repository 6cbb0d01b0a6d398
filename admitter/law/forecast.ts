// Step 4: the load that is already promised. A pass brings load for as long as the visit lasts,
// and often most of it at the end, so the law learns what a pass brings at each age.
// No-shows need no signal of their own: the load is per pass issued.
import { z } from "zod";
import { PASS_AGE_BINS } from "../../contracts/messages/filter.ts";
import { clamp, mean, pushNewest, sum, sumOf } from "../numbers.ts";
import type { Timing } from "./inputs.ts";
import { RECENT_SECONDS } from "./load.ts";

export const MAX_PASS_AGE_SECONDS = 900;
/** What a visit is taken to cost until the site has shown otherwise. */
const GUESSED_VISIT_UNITS = 12;
/** Fewer passes than this may be a few testers or bots, who say little about a crowd. */
const TRUSTED_PASSES = 50;
/** How much of the noise a soft ceiling gives way by. */
const SOFTNESS = 0.5;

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

/**
 * The highest steady rate that keeps the load under a ceiling. It may be negative. A soft ceiling
 * limits the mean, so the next few seconds may pass it by a little of the load's own noise.
 */
export type RateUnder = (ceilingUnits: number, kind?: "hard" | "soft") => number;

export function recordIssued(state: ForecastState, passes: number): void {
  pushNewest(state.issued, passes, MAX_PASS_AGE_SECONDS);
}

/** Counts how many of the passes issued so far are in a bin, some seconds from now. */
function passCounter({ issued }: ForecastState): (bin: Bin, seconds: number) => number {
  const cumulative = new Float64Array(issued.length + 1);
  for (let age = 0; age < issued.length; age++) {
    cumulative[age + 1] = (cumulative[age] ?? 0) + (issued[age] ?? 0);
  }
  const youngerThan = (age: number): number => cumulative[clamp(age, 0, issued.length)] ?? 0;
  return ({ from, to }, seconds) => youngerThan(to - seconds) - youngerThan(from - seconds);
}

export function learnLoadByAge(state: ForecastState, unitsByAge: number[], timing: Timing): void {
  const passesIn = passCounter(state);
  const kept = 1 - 1 / timing.memory;
  state.bins = BINS.map((bin, index) => ({
    units: (state.bins[index]?.units ?? 0) * kept + (unitsByAge[index] ?? 0),
    passes: (state.bins[index]?.passes ?? 0) * kept + passesIn(bin, 0),
  }));
}

/** Units a second for one pass. An age that few have reached is taken to be like the one before. */
function loadByAge(state: ForecastState, timing: Timing): (Bin & { perPass: number })[] {
  const guessWeight = 3 * timing.memory;
  const even = GUESSED_VISIT_UNITS / timing.visit;
  const issued = sum(state.issued);
  const trust = issued ** 2 / (issued ** 2 + TRUSTED_PASSES ** 2);
  let perPass = 1;
  return BINS.map((bin, index) => {
    const { units = 0, passes = 0 } = state.bins[index] ?? {};
    const guess = bin.from < timing.visit ? even + trust * Math.max(0, perPass - even) : 0;
    perPass = (trust * units + guessWeight * guess) / (trust * passes + guessWeight);
    return { from: bin.from, to: bin.to, perPass };
  });
}

/** The load that passes do not account for: `core` traffic, and whatever the forecast has missed. */
function unexplainedLoad(newestFirst: number[], noise: number): number {
  const recent = mean(newestFirst.slice(0, RECENT_SECONDS));
  // The longer mean is steadier, and is believed unless the last seconds differ by more than chance.
  return clamp(mean(newestFirst), recent - 2 * noise, recent + 2 * noise);
}

/**
 * At each horizon, load = what issued passes will bring + the load that they do not account for +
 * rate × what one pass a second adds by then. Solving for the rate gives one answer a horizon; the
 * lowest holds. `loads` is newest first.
 */
export function forecast(state: ForecastState, loads: number[], timing: Timing): RateUnder {
  const bins = loadByAge(state, timing);
  const passesIn = passCounter(state);
  const loadFromPasses = (seconds: number): number =>
    sumOf(bins, (bin) => bin.perPass * passesIn(bin, seconds));
  const recentLoads = loads.slice(0, timing.settle);
  // Requests come at random, so a mean over a few seconds is off by about this much.
  const noise = Math.sqrt(mean(recentLoads));
  const unexplained = unexplainedLoad(
    recentLoads.map((load, ago) => load - loadFromPasses(-ago)),
    noise,
  );
  const horizons = timing.horizons.map((seconds) => ({
    committedLoad: loadFromPasses(seconds) + unexplained,
    perRate: sumOf(bins, (bin) => bin.perPass * clamp(seconds - bin.from, 0, bin.to - bin.from)),
    slack: SOFTNESS * noise * Math.max(0, 1 - seconds / timing.visit),
  }));
  return (ceilingUnits, kind = "hard") => {
    const rates = horizons.map(({ committedLoad, perRate, slack }) => {
      const spareUnits = ceilingUnits - committedLoad + (kind === "soft" ? slack : 0);
      return spareUnits / perRate;
    });
    return Math.min(...rates);
  };
}
