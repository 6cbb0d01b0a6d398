// Estimates the load at which a signal, such as database CPU, would reach its limit.
import { z } from "zod";
import { clamp, mean } from "../numbers.ts";
import type { SignalReading, Timing } from "./inputs.ts";

/** The law steers to this fraction of the limit, so that noise does not keep the signal over it. */
const SETPOINT = 0.98;
const MAX_OVER_USUAL = 1.03;

export const signalStateSchema = z.object({
  name: z.string(),
  query: z.string(),
  smooth: z.number(),
  /** The lowest value seen and the load at that time, which show what other jobs use. */
  lowest: z.object({ value: z.number(), units: z.number() }),
  /** The moving average of the ceiling over half a visit. */
  usualUnits: z.number().nullable().default(null),
  /** Null until the signal has risen with load. It is kept while the signal has no value. */
  ceilingUnits: z.number().nullable(),
});

export type SignalState = z.output<typeof signalStateSchema>;

/** Matches by query as well as by name, because a changed query measures something else. */
export function findSignalState(
  states: SignalState[],
  signal: SignalReading,
): SignalState | undefined {
  return states.find(({ name, query }) => name === signal.name && query === signal.query);
}

/** A signal describes the past, so it is compared with the load of that time. */
function loadDuringSignal(signal: SignalReading, loads: readonly number[], timing: Timing): number {
  const lag = Math.min(timing.signalLag, Math.floor(loads.length / 2));
  return mean(loads.slice(lag, lag + (signal.windowSeconds ?? timing.signalWindow)));
}

/**
 * Extends the line from the lowest reading through the present one, and returns the load at which
 * it reaches the limit. Returns null while the two readings are too close to give a slope.
 */
function extrapolate(
  { smooth, lowest }: Pick<SignalState, "smooth" | "lowest">,
  units: number,
  limit: number,
): number | null {
  if (smooth >= limit) return (units * limit) / smooth;
  const rise = smooth - lowest.value;
  if (rise <= (limit - lowest.value) / 10) return null;
  const proportional = units / smooth;
  const unitsPerRise = clamp((units - lowest.units) / rise, proportional, 3 * proportional);
  return units + (limit - smooth) * unitsPerRise;
}

export function learnSignal(
  previous: SignalState | undefined,
  signal: SignalReading,
  loads: readonly number[],
  timing: Timing,
): SignalState | undefined {
  const { name, query, value, limit } = signal;
  if (value === null) return previous;
  const units = loadDuringSignal(signal, loads, timing);
  const before = previous?.smooth ?? value;
  const smooth = before + (value - before) / Math.max(1, timing.signalWindow / 4);
  const lowest =
    previous && previous.lowest.value < smooth ? previous.lowest : { value: smooth, units };
  const estimate = extrapolate({ smooth, lowest }, units, SETPOINT * limit);
  // The ceiling falls at once but rises slowly. Between waves of checkouts the backend looks less
  // busy than the load suggests, and a ceiling based on that would admit a larger next wave.
  const usualBefore = previous?.usualUnits ?? estimate ?? 0;
  const usualUnits = estimate && usualBefore + (estimate - usualBefore) / (2 * timing.memory);
  const ceiling = estimate && Math.min(estimate, MAX_OVER_USUAL * (usualUnits ?? estimate));
  // Smoothing must not let load grow while the signal is over its limit.
  const ceilingUnits = value > limit ? Math.min(ceiling ?? Infinity, units) : ceiling;
  return { name, query, smooth, lowest, usualUnits, ceilingUnits };
}
