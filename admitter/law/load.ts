// Measures load in units a second. A checkout is CHECKOUT_UNITS units, and any other request is
// one.
import { CHECKOUT_UNITS } from "../../contracts/messages/filter.ts";
import { mean } from "../numbers.ts";
import type { Timing, Traffic } from "./inputs.ts";

export const LOADS_KEPT = 330;
/** One second's load is too noisy to use, so `recent` is a mean over this many. */
export const RECENT_SECONDS = 3;

export interface Load {
  core: number;
  gated: number;
  shed: number;
  /** The mean of all forwarded load over RECENT_SECONDS. `sustained` is over `timing.settle`. */
  recent: number;
  sustained: number;
}

export function units(requests: { checkout: number; browse: number }): number {
  return requests.checkout * CHECKOUT_UNITS + requests.browse;
}

export function forwardedUnits({ forwarded }: Pick<Traffic, "forwarded">): number {
  return forwarded.core + units(forwarded);
}

/** `loads` is newest first, and includes this second. */
export function loadOf(traffic: Traffic, loads: readonly number[], timing: Timing): Load {
  return {
    core: traffic.forwarded.core,
    gated: units(traffic.forwarded),
    shed: units(traffic.shed),
    recent: mean(loads.slice(0, RECENT_SECONDS)),
    sustained: mean(loads.slice(0, timing.settle)),
  };
}
