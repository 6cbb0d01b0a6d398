// The law averages over a window that is short on a busy site and long on a quiet one.
import { clamp } from "../numbers.ts";
import { MAX_WINDOW_SECONDS, MIN_WINDOW_SECONDS, WINDOW_ANSWERS } from "./constants.ts";

/** The weight of the newest second in a moving average of this many answers a second. */
export function windowGain(answersPerSecond: number): number {
  return clamp(answersPerSecond / WINDOW_ANSWERS, 1 / MAX_WINDOW_SECONDS, 1 / MIN_WINDOW_SECONDS);
}

/** The next value of a moving average, which starts at its first value. */
export function movingAverage(average: number | null, value: number, gain: number): number {
  return average === null ? value : average + gain * (value - average);
}
