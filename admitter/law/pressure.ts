// Says how close the backend is to the latency that the law steers to.
import { AIM_IN_FLIGHT, AIM_STRETCH } from "./constants.ts";
import type { Policy } from "./inputs.ts";
import * as reasons from "./reasons.ts";
import { type RouteState, stretchOf } from "./routes.ts";
import { inForceMs, type Target, targetPressure } from "./targets.ts";

export interface Pressure {
  /** It is 0 for an idle backend, and 1 at the latency that the law steers to. */
  value: number;
  isOverTarget: boolean;
  /** The measurement behind it, as a clause of a reason. */
  description: string;
}

/**
 * However slow the answers are, the queue cannot be longer than the number of requests in the
 * backend. That bound needs no normal time, so it keeps a single core full when the core slows down.
 */
function fromQueueing(routes: RouteState[], inFlight: number): Pressure {
  const stretch = stretchOf(routes);
  const byStretch = Math.max(0, stretch - 1) / (AIM_STRETCH - 1);
  const value = Math.min(byStretch, inFlight / AIM_IN_FLIGHT);
  return { value, isOverTarget: value > 1, description: reasons.stretchReason(stretch) };
}

function fromTarget(target: Target, policy: Policy): Pressure {
  const nowMs = target.state.p99Ms;
  const targetMs = inForceMs(target, policy);
  const description =
    nowMs === null
      ? reasons.LITTLE_TRAFFIC
      : reasons.targetReason(target.state.route, nowMs, targetMs);
  return {
    value: targetPressure(target, policy),
    isOverTarget: (nowMs ?? 0) > targetMs,
    description,
  };
}

/** `targets.latencyP99` says how much queueing is acceptable, so it replaces the law's own aim. */
export function highestPressure(
  routes: RouteState[],
  inFlight: number,
  targets: Target[],
  policy: Policy,
): Pressure {
  const pressures = targets.map((target) => fromTarget(target, policy));
  if (policy.targetMs === null) pressures.unshift(fromQueueing(routes, inFlight));
  return pressures.reduce((highest, next) => (next.value > highest.value ? next : highest));
}
