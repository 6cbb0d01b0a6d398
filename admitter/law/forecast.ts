// Forecasts the load that the issued passes will still bring. A pass brings load for the
// whole visit, often most of it at the end, so the law learns the load of a pass at each age. The
// load is per pass issued, which accounts for visitors who never use theirs.
import { z } from "zod";
import { PASS_AGE_BINS } from "../../contracts/messages/filter.ts";
import { clamp, pushNewest, sumOf } from "../numbers.ts";
import { GUESS_FADE, MEMORY_PASSES, MEMORY_SECONDS, VISIT_SHARE } from "./constants.ts";
import type { Load } from "./load.ts";
import { movingAverage, windowGain } from "./window.ts";

export const MAX_PASS_AGE_SECONDS = Math.max(...PASS_AGE_BINS);

/** The filter's last bin has no end, and is left out. */
const BINS = PASS_AGE_BINS.slice(1).map((to, bin) => ({ from: PASS_AGE_BINS[bin] ?? 0, to }));
type Bin = (typeof BINS)[number];

export const forecastStateSchema = z.object({
  /** Passes issued in each second, newest first. */
  issued: z.array(z.number()).default(() => []),
  /** For each age bin, fading sums of the units requested and of the passes of that age. */
  bins: z.array(z.object({ units: z.number(), passes: z.number() })).default(() => []),
  /** The moving average of the load that passes do not account for, such as `core` requests. */
  otherUnits: z.number().nullable().default(null),
  /** The moving average of how far admissions fall short of the rate while people wait. */
  shortfall: z.number().default(0),
  visitSeconds: z.number().nullable().default(null),
});

type ForecastState = z.output<typeof forecastStateSchema>;

export interface Forecast {
  /** The highest steady rate that keeps the load under a ceiling from now on. It may be negative. */
  rateUnder: (ceilingUnits: number) => number;
  /** The rate that brings a load in the long run. */
  rateFor: (units: number) => number;
}

export function recordIssued(state: ForecastState, passes: number): void {
  pushNewest(state.issued, passes, MAX_PASS_AGE_SECONDS);
}

/**
 * A called visitor takes up to a second to come back, and a room saves few admissions for later. So
 * it admits up to one visitor a second fewer than its rate, which matters to a small site.
 */
export function learnShortfall(state: ForecastState, rate: number, issued: number): void {
  const shortfall = movingAverage(state.shortfall, rate - issued, 1 / MEMORY_SECONDS);
  state.shortfall = clamp(shortfall, 0, 1);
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

/** Old passes fade only as new ones replace them, so nothing is forgotten while nobody enters. */
export function learnLoadByAge(state: ForecastState, { unitsByPassAge }: Load): void {
  const passesIn = passCounter(state);
  state.bins = BINS.map((bin, index) => {
    const { units = 0, passes = 0 } = state.bins[index] ?? {};
    const added = passesIn(bin, 0);
    if (added === 0) return { units, passes };
    const kept = 1 - Math.min(added / (bin.to - bin.from) / MEMORY_PASSES, 1 / MEMORY_SECONDS);
    return { units: units * kept + (unitsByPassAge[index] ?? 0), passes: passes * kept + added };
  });
}

/** The units a second of one pass at each age. An age with few passes is guessed from the one before. */
function loadByAge(state: ForecastState, assumedSeconds: number): (Bin & { perPass: number })[] {
  let perPass = 1;
  return BINS.map((bin, index) => {
    const { units = 0, passes = 0 } = state.bins[index] ?? {};
    const guess = bin.from < assumedSeconds ? GUESS_FADE * perPass : 0;
    // The guess weighs as much as three passes.
    const guessed = 3 * (bin.to - bin.from);
    perPass = (units + guessed * guess) / (passes + guessed);
    return { from: bin.from, to: bin.to, perPass };
  });
}

/**
 * At each horizon, load = the load from issued passes + other load + rate × the load that one pass a
 * second adds by then. Solving for the rate gives one answer for each horizon, and the lowest counts.
 */
export function forecast(state: ForecastState, load: Load, assumedSeconds: number): Forecast {
  const bins = loadByAge(state, assumedSeconds);
  const passesIn = passCounter(state);
  const fromPasses = (seconds: number): number =>
    sumOf(bins, (bin) => bin.perPass * passesIn(bin, seconds));
  const unitsByAge = (seconds: number): number =>
    sumOf(bins, (bin) => bin.perPass * clamp(seconds - bin.from, 0, bin.to - bin.from));
  const visitUnits = unitsByAge(Infinity);
  const visitSeconds = bins.find(({ to }) => unitsByAge(to) >= VISIT_SHARE * visitUnits)?.to ?? 0;
  const otherUnits = movingAverage(
    state.otherUnits,
    load.units - fromPasses(0),
    windowGain(load.answers),
  );
  Object.assign(state, { otherUnits, visitSeconds });

  const horizons = [1 / 8, 1 / 4, 1 / 2, 1].map((part) => {
    const seconds = Math.ceil(part * visitSeconds);
    return { committed: fromPasses(seconds) + otherUnits, perRate: unitsByAge(seconds) };
  });
  return {
    rateUnder: (units) => {
      const passes = Math.min(...horizons.map((at) => (units - at.committed) / at.perRate));
      return passes + Math.min(state.shortfall, passes / 2);
    },
    rateFor: (units) => (units - otherUnits) / visitUnits,
  };
}
