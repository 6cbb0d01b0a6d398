// The brake: the limit on gated load that the filters enforce by shedding. A lower rate needs a
// whole visit to reduce the load, so a long queue that is still growing is also cut by shedding.
import { z } from "zod";
import { BACK_OFF, BRAKE_RELEASE, GROWTH, SIGMAS } from "./constants.ts";
import type { Load } from "./load.ts";
import type { Overload } from "./overload.ts";

export const brakeStateSchema = z.object({
  /** The gated units a second that may pass. Null while the brake is open. */
  units: z.number().nullable().default(null),
  /** Converts those units to the tokens that the filters count. */
  tokensPerUnit: z.number().default(1),
  /** The requests that the queue has gained since it became long. Null while it is not long. */
  queueGrowth: z.number().nullable().default(null),
});

type BrakeState = z.output<typeof brakeStateSchema>;

/** The gated part of a total load. One request a second always passes, to show a recovery. */
export function gatedUnitsUnder(totalUnits: number, load: Load): number {
  return Math.max(1, totalUnits - (load.units - load.gated));
}

export function updateBrake(state: BrakeState, overload: Overload, load: Load): void {
  const added = load.requests - load.answers + load.errors;
  // A backend that merely turns slow gains requests once, so the first second is not counted.
  const growth = state.queueGrowth === null ? 0 : Math.max(0, state.queueGrowth + added);
  state.queueGrowth = overload.isQueueLong ? growth : null;
  state.tokensPerUnit = load.tokensPerUnit;

  if (overload.isQueueLong) {
    const isGrowing = added > 0 && growth > SIGMAS * Math.sqrt(load.requests);
    if (isGrowing) state.units = gatedUnitsUnder(BACK_OFF * overload.served, load);
  } else if (state.units !== null) {
    // When the limit is far above the load, any shedding comes from the request limit.
    const isNeeded = load.shed > 0 && state.units <= GROWTH * load.gated + SIGMAS;
    state.units = isNeeded ? BRAKE_RELEASE * state.units + 1 : null;
  }
}
