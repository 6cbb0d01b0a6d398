// While the edge is down, visitors may not reach the backend, which then looks idle. So the rate is
// held during an outage, and until the passes of that time, which bring no load, have left the
// forecast.
import { z } from "zod";
import { clamp, mean } from "../numbers.ts";
import type { ForecastState } from "./forecast.ts";
import type { Policy } from "./inputs.ts";

const MIN_HOLD_SECONDS = 10;
const HELD_FOR_EACH_SECOND_DOWN = 3;

/** The rate to hold, and for how much longer. It is null when there has been no recent outage. */
export const edgeOutageSchema = z
  .object({ rate: z.number(), secondsLeft: z.number() })
  .nullable()
  .default(null);

type EdgeOutage = z.output<typeof edgeOutageSchema>;

export function trackEdgeOutage(
  { edgeOutage, forecast }: { edgeOutage: EdgeOutage; forecast: ForecastState },
  isEdgeDown: boolean,
  { rate, timing }: Policy,
): EdgeOutage {
  if (!isEdgeDown) {
    const secondsLeft = (edgeOutage?.secondsLeft ?? 0) - 1;
    return edgeOutage !== null && secondsLeft > 0 ? { ...edgeOutage, secondsLeft } : null;
  }
  // A hung edge takes seconds to notice, and the rate has risen by then, so the rate to hold is
  // taken from the passes that were really issued.
  const recentRate = Math.max(rate.fallback, mean(forecast.issued.slice(0, MIN_HOLD_SECONDS)));
  const longer = (edgeOutage?.secondsLeft ?? 0) + HELD_FOR_EACH_SECOND_DOWN;
  return {
    rate: edgeOutage?.rate ?? recentRate,
    secondsLeft: clamp(longer, MIN_HOLD_SECONDS, MIN_HOLD_SECONDS + timing.visit),
  };
}
