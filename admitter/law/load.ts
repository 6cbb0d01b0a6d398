// Sums one second's traffic over the routes, in requests and in units of load.
import { PASS_AGE_BINS } from "../../contracts/messages/filter.ts";
import { sum, sumOf } from "../numbers.ts";
import { totalMs } from "./histogram.ts";
import type { Traffic } from "./inputs.ts";

/** Every field is per second, except `inFlight`. */
export interface Load {
  /** Requests: those forwarded, the gated ones among them, those that ended, and those that failed. */
  requests: number;
  gatedRequests: number;
  answers: number;
  errors: number;
  /** The mean number of requests in the backend, by Little's law. */
  inFlight: number;
  /** Units: those forwarded, the gated ones among them, those shed, and those answered well. */
  units: number;
  gated: number;
  shed: number;
  served: number;
  unitsByPassAge: number[];
  /** Converts gated units to the tokens that the filters' brake counts. */
  tokensPerUnit: number;
}

export function loadOf(traffic: Traffic, costs: Map<string, number>): Load {
  const { routes, tokens, errorsPerSecond } = traffic;
  const unitsOf = (count: (route: Traffic["routes"][number]) => number): number =>
    sumOf(routes, (route) => count(route) * (costs.get(route.name) ?? 1));
  const answers = sumOf(routes, (route) => sum(route.latency));
  const gated = unitsOf((route) => route.gated);
  const tokensPerUnit = gated > 0 && tokens.forwarded > 0 ? tokens.forwarded / gated : 1;
  const goodShare = answers > 0 ? Math.max(0, 1 - errorsPerSecond / answers) : 0;
  return {
    requests: sumOf(routes, (route) => route.gated + route.ungated),
    gatedRequests: sumOf(routes, (route) => route.gated),
    answers,
    errors: errorsPerSecond,
    inFlight: sumOf(routes, (route) => totalMs(route.latency)) / 1000,
    units: gated + unitsOf((route) => route.ungated),
    gated,
    shed: tokens.shed / tokensPerUnit,
    served: goodShare * unitsOf((route) => sum(route.latency)),
    unitsByPassAge: PASS_AGE_BINS.map((_, bin) => unitsOf((route) => route.byPassAge[bin] ?? 0)),
    tokensPerUnit,
  };
}
