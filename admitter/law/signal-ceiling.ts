// Step 3b: the load at which a signal, such as database CPU, would reach its limit.
import { z } from "zod";
import { clamp, mean } from "../numbers.ts";
import type { SignalReading, Timing } from "./inputs.ts";

/** A little under the limit, so that noise does not keep the signal over it. */
const SETPOINT = 0.98;
const MAX_OVER_USUAL = 1.03;

export const signalStateSchema = z.object({
  name: z.string(),
  query: z.string(),
  smooth: z.number(),
  /** The lowest value seen, and the load that went with it: what other jobs use. */
  lowest: z.object({ value: z.number(), units: z.number() }),
  /** The ceiling, as a mean over half a visit. */
  usualUnits: z.number().nullable().default(null),
  /** Null while the signal has not moved with load. Kept as it is while the signal is lost. */
  ceilingUnits: z.number().nullable(),
});

export type SignalState = z.output<typeof signalStateSchema>;

/** A changed query measures something else, so it starts afresh. */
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

/** Follows the line from the quiet point through the present one, up to the limit. */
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
  const now = extrapolate({ smooth, lowest }, units, SETPOINT * limit);
  // A ceiling falls at once and rises slowly. Between waves of checkouts the load is lighter than
  // its units say, and believing that would admit the next, larger wave.
  const usualBefore = previous?.usualUnits ?? now ?? 0;
  const usualUnits = now && usualBefore + (now - usualBefore) / (2 * timing.memory);
  const ceiling = now && Math.min(now, MAX_OVER_USUAL * (usualUnits ?? now));
  // Smoothing must not let load grow while the signal is over its limit.
  const ceilingUnits = value > limit ? Math.min(ceiling ?? Infinity, units) : ceiling;
  return { name, query, smooth, lowest, usualUnits, ceilingUnits };
}
