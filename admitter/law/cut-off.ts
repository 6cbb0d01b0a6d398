// While the edge is down, visitors may be cut off, so the backend only looks idle. The rate is held
// then, and until the passes of that time, which bring no load, have aged out of the forecast.
import { z } from "zod";
import { clamp, mean } from "../numbers.ts";
import type { ForecastState } from "./forecast.ts";
import type { Policy } from "./inputs.ts";

const LEAST_SECONDS = 10;
const HELD_FOR_EACH_SECOND_DOWN = 3;

/** Null while the edge has been up. */
export const cutOffSchema = z
  .object({ rate: z.number(), secondsLeft: z.number() })
  .nullable()
  .default(null);

type CutOff = z.output<typeof cutOffSchema>;

export function followCutOff(
  { cutOff, forecast }: { cutOff: CutOff; forecast: ForecastState },
  isEdgeDown: boolean,
  { rate, timing }: Policy,
): CutOff {
  if (!isEdgeDown) {
    const secondsLeft = (cutOff?.secondsLeft ?? 0) - 1;
    return cutOff !== null && secondsLeft > 0 ? { ...cutOff, secondsLeft } : null;
  }
  // A hung edge takes seconds to notice, and the rate has risen by then. The admissions have not.
  const proven = Math.max(rate.fallback, mean(forecast.issued.slice(0, LEAST_SECONDS)));
  const longer = (cutOff?.secondsLeft ?? 0) + HELD_FOR_EACH_SECOND_DOWN;
  return {
    rate: cutOff?.rate ?? proven,
    secondsLeft: clamp(longer, LEAST_SECONDS, LEAST_SECONDS + timing.visit),
  };
}
