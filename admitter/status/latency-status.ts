// What the control law has learned about the backend's latency, as GET /v1/status shows it.
import type { AdmitterStatus, RouteStatus } from "../../contracts/messages/admitter.ts";
import type { Admitter } from "../admitter.ts";
import { BRAKE_DELAY_MS, TYPICAL_SHARE } from "../law/constants.ts";
import { p99Ms, typicalMs } from "../law/histogram.ts";
import { policyFrom } from "../law/inputs.ts";
import { costsOf, type RouteState, stretchOf } from "../law/routes.ts";
import { targetInForceMs } from "../law/targets.ts";
import { rounded, roundedOrNull } from "../numbers.ts";

/** The routes with their normal times, and with their latest times in place of the law's averages. */
function recentRoutesOf({ law, recentRoutes }: Admitter): RouteState[] {
  return law.routes.map((route) => {
    const times = recentRoutes.timesOf(route.name);
    const answersPerSecond = recentRoutes.answersPerSecond(route.name);
    return { ...route, times, answersPerSecond, typicalMs: typicalMs(times, TYPICAL_SHARE) };
  });
}

export function latencyStatus(admitter: Admitter, isReported: boolean): AdmitterStatus["latency"] {
  const policy = policyFrom(admitter.context.loaded().config);
  const { targets, routes } = admitter.law;
  const recentMs = roundedOrNull(admitter.recentLatency.p99Ms());
  const healthIfReported = recentMs === null ? "noTraffic" : "ok";
  // Clients of release 0.1.0 expect a number, so with no target they get the delay that sheds.
  const slowestMs = Math.max(0, ...routes.map(({ normalMs }) => normalMs ?? 0));
  const targetMs = rounded(targetInForceMs(targets, null, policy) ?? slowestMs + BRAKE_DELAY_MS);
  return {
    p99Ms: recentMs,
    hasTarget: policy.targetMs !== null,
    targetMs,
    configuredTargetMs: policy.targetMs ?? targetMs,
    idleP99Ms: roundedOrNull(targets.find(({ route }) => route === null)?.idleP99Ms ?? null),
    stretch: rounded(Math.max(1, stretchOf(recentRoutesOf(admitter)))),
    health: isReported ? healthIfReported : "noReports",
  };
}

/** Lists the routes that have had traffic. */
export function routeStatuses(admitter: Admitter): RouteStatus[] {
  const { context, law } = admitter;
  const policy = policyFrom(context.loaded().config);
  const costs = costsOf(law.routes, policy.costlyRoutes);
  return recentRoutesOf(admitter)
    .filter(({ normalMs }) => normalMs !== null)
    .map((route) => ({
      name: route.name,
      requestsPerSecond: rounded(route.answersPerSecond),
      typicalMs: roundedOrNull(route.typicalMs),
      normalMs: rounded(route.normalMs ?? 0),
      cost: rounded(costs.get(route.name) ?? 1),
      p99Ms: roundedOrNull(p99Ms(route.times)),
      targetMs: roundedOrNull(targetInForceMs(law.targets, route.name, policy)),
    }));
}
