// Estimates the load at which a signal, such as database CPU, would reach its limit.
import { z } from "zod";
import { mean } from "../numbers.ts";
import { LIMIT_USE, MIN_WINDOW_SECONDS } from "./constants.ts";
import type { SignalReading } from "./inputs.ts";
import { movingAverage } from "./window.ts";

export const signalStateSchema = z.object({
  name: z.string(),
  query: z.string(),
  /** Moving averages of the signal, and of the load that it describes. */
  value: z.number(),
  units: z.number(),
  lowest: z.number(),
});

export type SignalState = z.output<typeof signalStateSchema>;

/** Matches by query as well as by name, because a changed query measures something else. */
export function findSignalState(
  states: SignalState[],
  signal: SignalReading,
): SignalState | undefined {
  return states.find(({ name, query }) => name === signal.name && query === signal.query);
}

/** A signal describes the past, so it is paired with the load of that time. `loads` is newest first. */
export function learnSignal(
  previous: SignalState | undefined,
  { name, query, value, windowSeconds }: SignalReading,
  loads: readonly number[],
  visitSeconds: number,
): SignalState | undefined {
  if (value === null) return previous;
  // A query with no range usually reads a gauge that is itself an average, sized to the site's pace.
  const seconds = windowSeconds ?? Math.ceil(visitSeconds / 8);
  const lag = Math.floor(Math.min(MIN_WINDOW_SECONDS, seconds / 4, loads.length / 2));
  const units = mean(loads.slice(lag, lag + seconds));
  const gain = 1 / MIN_WINDOW_SECONDS;
  return {
    name,
    query,
    lowest: Math.min(previous?.lowest ?? value, value),
    value: movingAverage(previous?.value ?? null, value, gain),
    units: movingAverage(previous?.units ?? null, units, gain),
  };
}

/**
 * Takes the signal to rise in proportion to the load, from a base that other jobs cause. The base is
 * at most half of the signal, because the lowest reading may itself have been taken under load.
 */
export function signalCeiling({ value, units, lowest }: SignalState, limit: number): number {
  const base = Math.min(lowest, value / 2, limit / 2);
  return value > 0 ? (units * (LIMIT_USE * limit - base)) / (value - base) : Infinity;
}
