// Learns each route's normal time. That gives the cost of its requests, and shows queueing: a queue
// stretches the time of every route, while a slow third party or a long poll affects only a few.
import { z } from "zod";
import { CHECKOUT_UNITS, type RouteTotals } from "../../contracts/messages/filter.ts";
import { clamp, sum } from "../numbers.ts";
import { DRIFT_SECONDS, ENOUGH_ANSWERS, MAX_COST, SIGMAS, TYPICAL_SHARE } from "./constants.ts";
import { blend, lowerMean, typicalMs } from "./histogram.ts";
import { movingAverage, windowGain } from "./window.ts";

export const routeStateSchema = z.object({
  name: z.string(),
  /** A histogram of its recent answers, in which older ones fade. */
  times: z.array(z.number()).default(() => []),
  answersPerSecond: z.number().default(0),
  /** The typical time of those answers, and what it is without a queue. */
  typicalMs: z.number().nullable().default(null),
  normalMs: z.number().nullable().default(null),
  /** The answers that its normal time was learned from, and all its gated requests. */
  answers: z.number().default(0),
  gatedRequests: z.number().default(0),
});

export type RouteState = z.output<typeof routeStateSchema>;
type RouteTimes = Pick<RouteState, "typicalMs" | "normalMs" | "answersPerSecond">;

/**
 * The normal time is the lowest that the typical time has been. It rises only while nobody waits in
 * line, because the load that the law itself admits would otherwise come to look normal.
 */
export function learnRoute(
  route: RouteState,
  second: RouteTotals,
  hasWaitingVisitors: boolean,
): void {
  const answers = sum(second.latency);
  const gain = windowGain(answers);
  route.times = blend(route.times, second.latency, gain);
  route.answersPerSecond = movingAverage(route.answersPerSecond, answers, gain);
  route.answers += answers;
  route.gatedRequests += second.gated;
  route.typicalMs = typicalMs(route.times, TYPICAL_SHARE);
  if (route.typicalMs === null || answers === 0) return;

  // The lowest of many noisy readings would be too low, so each is raised by its likely error.
  const spread = (typicalMs(route.times, 1) ?? 0) / route.typicalMs;
  const atMostMs = route.typicalMs * spread ** (SIGMAS / Math.sqrt(Math.max(1, sum(route.times))));
  const knownMs = route.answers < ENOUGH_ANSWERS ? null : route.normalMs;
  route.normalMs = Math.min(
    atMostMs,
    movingAverage(knownMs, atMostMs, hasWaitingVisitors ? 0 : 1 / DRIFT_SECONDS),
  );
}

export function forgetTimes(route: RouteState): void {
  Object.assign(route, { times: [], answers: 0, typicalMs: null, normalMs: null });
}

/** The routes' times in one second alone. */
export function timesOfSecond(routes: readonly RouteState[], second: RouteTotals[]): RouteTimes[] {
  return second.map(({ name, latency }) => ({
    typicalMs: typicalMs(latency, TYPICAL_SHARE),
    normalMs: routes.find((route) => route.name === name)?.normalMs ?? null,
    answersPerSecond: sum(latency),
  }));
}

/** The mean of a figure over all requests, leaving out those of the routes where it is highest. */
function typicalOverRoutes(
  routes: readonly RouteTimes[],
  figure: (nowMs: number, normalMs: number) => number,
): number {
  const figures = routes
    .map(({ typicalMs: nowMs, normalMs, answersPerSecond }) => ({
      value: nowMs && normalMs ? figure(nowMs, normalMs) : 0,
      answersPerSecond,
    }))
    .toSorted((a, b) => a.value - b.value);
  const values = figures.map(({ value }) => value);
  const weights = figures.map(({ answersPerSecond }) => answersPerSecond);
  return lowerMean(values, weights, TYPICAL_SHARE) ?? 0;
}

/** How many times their normal time requests take. */
export function stretchOf(routes: readonly RouteTimes[]): number {
  return Math.exp(typicalOverRoutes(routes, (nowMs, normalMs) => Math.log(nowMs / normalMs)));
}

/** How much longer than their normal time requests take. */
export function delayMsOf(routes: readonly RouteTimes[]): number {
  return typicalOverRoutes(routes, (nowMs, normalMs) => nowMs - normalMs);
}

/** The normal time of one unit of load, which is a request to the gated route that is used most. */
export function unitMs(routes: readonly RouteState[]): number | null {
  const known = routes.filter(({ normalMs }) => normalMs !== null);
  return known.toSorted((a, b) => b.gatedRequests - a.gatedRequests)[0]?.normalMs ?? null;
}

/** The units of load in one request to each route. `Policy` explains `costlyRoutes`. */
export function costsOf(
  routes: readonly RouteState[],
  costlyRoutes: Set<string>,
): Map<string, number> {
  const oneUnitMs = unitMs(routes);
  const costOf = ({ name, normalMs }: RouteState): number => {
    const byTime = normalMs && oneUnitMs ? normalMs / oneUnitMs : 1;
    return clamp(byTime, costlyRoutes.has(name) ? CHECKOUT_UNITS : 1 / MAX_COST, MAX_COST);
  };
  return new Map(routes.map((route) => [route.name, costOf(route)]));
}
