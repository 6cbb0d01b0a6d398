// Forecasts the load that the issued passes will still bring. A pass brings load for the
// whole visit, often most of it at the end, so the law learns the load of a pass at each age. The
// load is per pass issued, which accounts for visitors who never use theirs.
import { z } from "zod";
import { PASS_AGE_BINS } from "../../contracts/messages/filter.ts";
import { clamp, mean, pushNewest, sum, sumOf } from "../numbers.ts";
import type { Timing } from "./inputs.ts";
import { RECENT_SECONDS } from "./load.ts";

export const MAX_PASS_AGE_SECONDS = 900;
/** The assumed cost of a visit, until the site's own traffic has been measured. */
const GUESSED_VISIT_UNITS = 12;
/** Fewer passes than this may belong to testers or bots, so their load counts for little. */
const TRUSTED_PASSES = 50;
/** A soft ceiling may be exceeded by this fraction of the load's noise. */
const SOFT_CEILING_TOLERANCE = 0.5;

/** The filter's last bin has no end, and is left out. */
const BINS = PASS_AGE_BINS.slice(1).map((to, bin) => ({ from: PASS_AGE_BINS[bin] ?? 0, to }));
type Bin = (typeof BINS)[number];

export const forecastStateSchema = z.object({
  /** Passes issued in each second, newest first. */
  issued: z.array(z.number()).default(() => []),
  /** For each age bin, decaying sums of the units requested and of the passes of that age. */
  bins: z.array(z.object({ units: z.number(), passes: z.number() })).default(() => []),
});

export type ForecastState = z.output<typeof forecastStateSchema>;

/**
 * Returns the highest steady rate that keeps the load under a ceiling, which may be negative. A
 * soft ceiling limits only the mean load, so the next few seconds may exceed it slightly.
 */
export type RateUnder = (ceilingUnits: number, kind?: "hard" | "soft") => number;

export function recordIssued(state: ForecastState, passes: number): void {
  pushNewest(state.issued, passes, MAX_PASS_AGE_SECONDS);
}

/** Returns a function that counts the issued passes that will be in an age bin in `seconds`. */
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

/**
 * Estimates the units per second of one pass at each age. A bin with little data is assumed to be
 * like the bin before it.
 */
function loadByAge(state: ForecastState, timing: Timing): (Bin & { perPass: number })[] {
  const guessWeight = 3 * timing.memory;
  const even = GUESSED_VISIT_UNITS / timing.visit;
  const issued = sum(state.issued);
  const trust = issued ** 2 / (issued ** 2 + TRUSTED_PASSES ** 2);
  // Each bin is a weighted mean of its measurements and a guess based on the bin before it.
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
  // The longer mean is steadier, so it is used unless the last seconds differ by more than noise.
  return clamp(mean(newestFirst), recent - 2 * noise, recent + 2 * noise);
}

/**
 * At each horizon, load = the load from issued passes + unexplained load + rate × the load that one
 * pass a second adds by then. Solving for the rate gives one answer for each horizon, and the
 * lowest is returned. `loads` is newest first.
 */
export function forecast(state: ForecastState, loads: number[], timing: Timing): RateUnder {
  const bins = loadByAge(state, timing);
  const passesIn = passCounter(state);
  const loadFromPasses = (seconds: number): number =>
    sumOf(bins, (bin) => bin.perPass * passesIn(bin, seconds));
  const recentLoads = loads.slice(0, timing.settle);
  // Requests arrive at random, so a mean over a few seconds is off by about this much.
  const noise = Math.sqrt(mean(recentLoads));
  const unexplained = unexplainedLoad(
    recentLoads.map((load, ago) => load - loadFromPasses(-ago)),
    noise,
  );
  const horizons = timing.horizons.map((seconds) => ({
    committedLoad: loadFromPasses(seconds) + unexplained,
    perRate: sumOf(bins, (bin) => bin.perPass * clamp(seconds - bin.from, 0, bin.to - bin.from)),
    slack: SOFT_CEILING_TOLERANCE * noise * Math.max(0, 1 - seconds / timing.visit),
  }));
  return (ceilingUnits, kind = "hard") => {
    const rates = horizons.map(({ committedLoad, perRate, slack }) => {
      const spareUnits = ceilingUnits - committedLoad + (kind === "soft" ? slack : 0);
      return spareUnits / perRate;
    });
    return Math.min(...rates);
  };
}
