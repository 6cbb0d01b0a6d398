// Decides whether the backend is overloaded, and otherwise how much headroom it has.
import { z } from "zod";
import { clamp, pushNewest, sum } from "../numbers.ts";
import { countSlowerThan, newestSamples, p99Ms } from "./histogram.ts";
import type { Policy, Traffic } from "./inputs.ts";
import { forwardedUnits, units } from "./load.ts";

/**
 * The setpoint is the latency that the law steers to. It is under the target so that noise stays
 * under the target too: `fromIdle` of the way from idle latency, within bounds.
 */
const SETPOINT = { fromIdle: 0.7, minOfTarget: 0.77, maxOfTarget: 0.95 };
/** The P99 of n responses is noisy, so the setpoint is lowered by scale / √n of the target. */
const P99_NOISE = { scale: 2.5, minResponses: 400 };
/** An idle P99 over this fraction of the target leaves no margin, so the target is relaxed. */
const MAX_IDLE_FRACTION = 0.7;
/** Latency measured under this much gated load counts as the backend's idle latency. */
const LIGHT_LOAD_UNITS = 50;
const SAMPLES_FOR_P99 = 2000;
/** The slowest samples are ignored, so that a quiet site's P99 is not its slowest request. */
const OUTLIERS = 2;
const SECONDS_TO_LEARN_IDLE = 10;
const LONG_OVER_SETPOINT_SECONDS = 120;
/**
 * A pause delays less than `slowPart` of a second's responses. Up to `maxSeconds` such seconds in a
 * row do not count as overloaded.
 */
const PAUSE = { slowPart: 0.3, maxSeconds: 3 };
/** A P99 counts as raised once it is this fraction of the way from idle latency to the target. */
const RAISED_FRACTION = 0.35;

export const latencyStateSchema = z.object({
  /** Overloaded seconds in a row, not counting the first ones that were taken for a pause. */
  overloadedSeconds: z.number().default(0),
  pauseSeconds: z.number().default(0),
  /** Histograms of the seconds that were not overloaded, newest first. */
  healthyHistograms: z.array(z.array(z.number())).default(() => []),
  /** The P99 of each of the last few seconds, newest first. */
  recentP99sMs: z.array(z.number()).default(() => []),
  secondsSeen: z.number().default(0),
  smoothP99Ms: z.number().default(0),
  idleP99Ms: z.number().nullable().default(null),
  /** False until the idle P99 has been seen under light load. Only then may the target relax. */
  isIdleProven: z.boolean().default(false),
  /** Outside an overload, counts up while the P99 is over the setpoint, and down otherwise. */
  overSetpointSeconds: z.number().default(0),
  /** The load when that count began. */
  overSetpointFromUnits: z.number().default(0),
});

export type LatencyState = z.output<typeof latencyStateSchema>;

export interface Latency {
  overloadedSeconds: number;
  /** The P99 of this second alone. */
  p99NowMs: number | null;
  /**
   * True when the slow responses may come from a pause, such as garbage collection, which delays a
   * few requests at any load. Overload slows many of them, or raises latency for several seconds.
   */
  mayBePause: boolean;
  /** The fraction of this second's requests that failed or are hanging. */
  failing: number;
  /** Good responses per request sent. The backend's queue grows below 1 and drains above it. */
  throughput: number;
  /** The P99 of the recent seconds that were not overloaded. */
  healthyP99Ms: number | null;
  targetMs: number;
  setpointMs: number;
  /** It is 1 at idle latency, and falls to 0 at the setpoint. */
  headroom: number;
}

export const isOnTarget = ({ healthyP99Ms, targetMs }: Latency): boolean =>
  (healthyP99Ms ?? 0) <= targetMs;

export function targetInForceMs(state: LatencyState, policy: Policy): number {
  const { idleP99Ms, isIdleProven } = state;
  const tooSlow =
    isIdleProven && idleP99Ms !== null && idleP99Ms > MAX_IDLE_FRACTION * policy.targetMs;
  return tooSlow && policy.mayRelax ? 2 * idleP99Ms : policy.targetMs;
}

function setpointFor(targetMs: number, idleP99Ms: number, responses: number): number {
  const setpointMs = idleP99Ms + SETPOINT.fromIdle * (targetMs - idleP99Ms);
  const { minOfTarget, maxOfTarget } = SETPOINT;
  const steadyMs = clamp(setpointMs, minOfTarget * targetMs, maxOfTarget * targetMs);
  const noise = P99_NOISE.scale / Math.sqrt(Math.max(responses, P99_NOISE.minResponses));
  return steadyMs - noise * targetMs;
}

/** True when latency has long been over the setpoint, although the load is light or has halved. */
export function isSlowWithoutLoad(state: LatencyState, loadUnits: number, policy: Policy): boolean {
  const isLoadLow = loadUnits <= Math.max(2 * LIGHT_LOAD_UNITS, state.overSetpointFromUnits / 2);
  const longSeconds = Math.max(LONG_OVER_SETPOINT_SECONDS, policy.timing.visit);
  return isLoadLow && state.overSetpointSeconds >= longSeconds;
}

/** Starts again with a higher idle latency, for a backend that is this slow without load. */
export function resetIdleLatency(state: LatencyState, idleP99Ms: number): void {
  const learned = { idleP99Ms, smoothP99Ms: idleP99Ms, secondsSeen: SECONDS_TO_LEARN_IDLE };
  Object.assign(state, latencyStateSchema.parse({ ...learned, isIdleProven: true }));
}

/** A backend on target has 1% of bad responses. Three standard deviations more is an overload. */
function hasTooManyBad(bad: number, responses: number): boolean {
  const expected = responses / 100;
  return bad > expected + 3 * Math.sqrt(expected) + 1;
}

/** Idle latency is the lowest that the smoothed P99 has been. */
function learnIdle(state: LatencyState, healthyP99Ms: number, isLight: boolean): void {
  state.secondsSeen += 1;
  // The smoothing is short at first, so that a backend's warm-up is soon forgotten.
  const memory = clamp(state.secondsSeen / 3, 1, 10);
  state.smoothP99Ms += (healthyP99Ms - state.smoothP99Ms) / memory;
  const lowest = state.secondsSeen > SECONDS_TO_LEARN_IDLE ? state.idleP99Ms : null;
  state.idleP99Ms = Math.min(lowest ?? Infinity, state.smoothP99Ms);
  if (isLight && healthyP99Ms >= 0.9 * state.idleP99Ms) state.isIdleProven = true;
}

/** True when the P99 was well above idle latency in most of the last seconds. */
function isRaised({ recentP99sMs, idleP99Ms }: LatencyState, targetMs: number): boolean {
  const raisedMs = targetMs - (1 - RAISED_FRACTION) * (targetMs - (idleP99Ms ?? 0));
  return recentP99sMs.filter((each) => each > raisedMs).length > recentP99sMs.length / 2;
}

function countOverloaded(state: LatencyState, isOverloaded: boolean, mayBePause: boolean): void {
  const isIgnoredPause =
    mayBePause && state.overloadedSeconds === 0 && state.pauseSeconds < PAUSE.maxSeconds;
  if (!isOverloaded) Object.assign(state, { overloadedSeconds: 0, pauseSeconds: 0 });
  else if (isIgnoredPause) state.pauseSeconds += 1;
  else state.overloadedSeconds += 1;
}

export function assessLatency(state: LatencyState, traffic: Traffic, policy: Policy): Latency {
  const responses = sum(traffic.latency);
  // A backend that hangs gives no samples until its requests time out, so it is detected by
  // responses falling short of half the requests sent.
  const hanging = Math.max(0, traffic.started / 2 - responses);
  const failed = traffic.overloadErrors + hanging;
  const isLight = units(traffic.forwarded) <= LIGHT_LOAD_UNITS;
  const isLearningIdle = policy.mayRelax && state.idleP99Ms === null && isLight;
  const slow = isLearningIdle
    ? 0
    : countSlowerThan(traffic.latency, targetInForceMs(state, policy));
  const isOverloaded = hasTooManyBad(slow + failed, responses);

  if (!isOverloaded) {
    // Few seconds are kept at first, so that a backend's warm-up is soon forgotten.
    const kept = clamp(Math.ceil(state.secondsSeen / 2), 2, policy.timing.memory);
    pushNewest(state.healthyHistograms, traffic.latency, state.secondsSeen > 0 ? kept : 30);
  }
  const healthyP99Ms = p99Ms(newestSamples(state.healthyHistograms, SAMPLES_FOR_P99), OUTLIERS);
  if (!isOverloaded && responses > 0 && healthyP99Ms !== null) {
    learnIdle(state, healthyP99Ms, isLight);
  }

  const targetMs = targetInForceMs(state, policy);
  const setpointMs = setpointFor(targetMs, state.idleP99Ms ?? 0, responses);
  const step = healthyP99Ms !== null && healthyP99Ms > setpointMs ? 1 : -1;
  if (state.overSetpointSeconds === 0) state.overSetpointFromUnits = forwardedUnits(traffic);
  if (!isOverloaded) state.overSetpointSeconds = Math.max(0, state.overSetpointSeconds + step);

  const range = Math.max(setpointMs - (state.idleP99Ms ?? 0), setpointMs / 10);
  const p99NowMs = p99Ms(traffic.latency);
  pushNewest(state.recentP99sMs, p99NowMs ?? 0, policy.timing.settle);
  const failing = Math.min(1, failed / Math.max(1, responses + hanging));
  const isFewSlow = slow < PAUSE.slowPart * Math.max(1, responses);
  const mayBePause = isFewSlow && !isRaised(state, targetMs);
  countOverloaded(state, isOverloaded, mayBePause && failing < 0.01);
  return {
    overloadedSeconds: state.overloadedSeconds,
    p99NowMs,
    mayBePause,
    failing,
    throughput: (responses - traffic.overloadErrors + 1) / (traffic.started + 1),
    healthyP99Ms,
    targetMs,
    setpointMs,
    headroom: healthyP99Ms === null ? 1 : clamp((setpointMs - healthyP99Ms) / range, 0, 1),
  };
}
