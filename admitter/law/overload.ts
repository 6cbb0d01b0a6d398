// Decides whether the backend is overloaded in this second, and whether its queue is long.
import { z } from "zod";
import { mean, pushNewest, sum } from "../numbers.ts";
import {
  AIM_STRETCH,
  BRAKE_DELAY_MS,
  MIN_WINDOW_SECONDS,
  OVERLOAD_ERRORS,
  OVERLOAD_QUEUE,
  OVERLOAD_SECONDS,
  SIGMAS,
  TYPICAL_SHARE,
} from "./constants.ts";
import { countSlowerThan, p99Ms } from "./histogram.ts";
import type { Policy, Traffic } from "./inputs.ts";
import type { Load } from "./load.ts";
import * as reasons from "./reasons.ts";
import { delayMsOf, type RouteState, stretchOf, timesOfSecond } from "./routes.ts";
import { inForceMs, type Target } from "./targets.ts";

export const overloadStateSchema = z.object({
  /** Seconds in a row that looked overloaded. */
  seconds: z.number().default(0),
  /** The units that the backend served in each of the last seconds, newest first. */
  served: z.array(z.number()).default(() => []),
  /** The answers of the last second that did not look overloaded. */
  usualAnswers: z.number().default(0),
});

type OverloadState = z.output<typeof overloadStateSchema>;

export interface Overload {
  /** Why this second looks overloaded, or null if it does not. */
  reason: string | null;
  /** True once enough seconds in a row have looked overloaded for the law to act. */
  isConfirmed: boolean;
  isHanging: boolean;
  isFailing: boolean;
  /** Requests take longer than the law aims for, whether or not many of them wait. */
  isStretched: boolean;
  /** The queue is so long that people are better off refused. */
  isQueueLong: boolean;
  /** Units a second, over the last seconds. */
  served: number;
}

export interface Second {
  traffic: Traffic;
  load: Load;
  routes: RouteState[];
  targets: Target[];
}

/** True when `count` is over `share` of `total` by more than chance would explain. */
function isClearlyOver(count: number, total: number, share: number): boolean {
  return count > share * total + SIGMAS * Math.sqrt(total * share * (1 - share)) + 1;
}

function isMissedByMost(target: Target, policy: Policy): boolean {
  const { isIdleProven, idleP99Ms } = target.state;
  const mayYetRelax = policy.mayRelax && isIdleProven && idleP99Ms === null;
  const slow = mayYetRelax ? 0 : countSlowerThan(target.latency, inForceMs(target, policy));
  return slow > sum(target.latency) / 2 + 1;
}

export function assessOverload(state: OverloadState, second: Second, policy: Policy): Overload {
  const { traffic, load, routes, targets } = second;
  const { answers, requests, errors } = load;
  const times = timesOfSecond(routes, traffic.routes);
  const delayMs = delayMsOf(times);
  const isStretched = stretchOf(times) > AIM_STRETCH;
  // This is Little's law. The delay is capped, so a few long polls on a quiet site are not a queue.
  const queued = (answers * Math.min(delayMs, BRAKE_DELAY_MS)) / 1000;
  const isQueueing = policy.targetMs === null && isStretched && queued > OVERLOAD_QUEUE;

  // A backend that hangs gives no errors until requests time out, but its answers stop.
  const expected = Math.min(requests, state.usualAnswers);
  const isHanging = isClearlyOver(expected - answers, expected, 1 / 2);
  const isFailing = isHanging || isClearlyOver(errors, answers, OVERLOAD_ERRORS);
  const missed = targets.find((target) => isMissedByMost(target, policy));

  let reason = null;
  if (missed !== undefined) {
    const nowMs = p99Ms(missed.latency) ?? 0;
    reason = reasons.targetReason(missed.state.route, nowMs, inForceMs(missed, policy));
  } else if (isFailing) {
    reason = reasons.failingReason(1 - (answers - errors) / Math.max(answers, expected));
  } else if (isQueueing) {
    reason = reasons.queueingReason(delayMs);
  }
  state.seconds = reason === null ? 0 : state.seconds + 1;
  if (reason === null) state.usualAnswers = answers;
  pushNewest(state.served, load.served, OVERLOAD_SECONDS);

  const isSlow = missed?.state.route === null || (isQueueing && delayMs > BRAKE_DELAY_MS);
  const failsOften = isFailing && errors > (1 - TYPICAL_SHARE) * answers;
  // A stall usually ends by itself, and shedding would not shorten it.
  const isQueueLong = isHanging ? state.seconds >= MIN_WINDOW_SECONDS : isSlow || failsOften;
  const isConfirmed = state.seconds >= OVERLOAD_SECONDS;
  const served = mean(state.served);
  return { reason, isConfirmed, isHanging, isFailing, isStretched, isQueueLong, served };
}
