// Step 1: is the backend overloaded, and how close to it is it otherwise?
import { z } from "zod";
import { clamp, pushNewest, sum } from "../numbers.ts";
import { countSlowerThan, newestSamples, p99Ms } from "./histogram.ts";
import type { Policy, Traffic } from "./inputs.ts";
import { forwardedUnits, units } from "./load.ts";

/** The law aims under the target, so that noise stays under it: this far from idle, within bounds. */
const SETPOINT = { fromIdle: 0.7, minOfTarget: 0.77, maxOfTarget: 0.95 };
/** The fewer a second's answers, the more its P99 jumps: by this over their root, as a part. */
const P99_NOISE = { scale: 2.5, minResponses: 400 };
/** An idle P99 over this part of the target leaves no room to steer in. */
const MAX_IDLE_FRACTION = 0.7;
/** Under this much gated load, what the backend shows is taken as its idle latency. */
const LIGHT_LOAD_UNITS = 50;
const SAMPLES_FOR_P99 = 2000;
/** So that a quiet site's P99 is not simply its slowest request. */
const OUTLIERS = 2;
const SECONDS_TO_LEARN_IDLE = 10;
const LONG_OVER_SETPOINT_SECONDS = 120;
/** A pause holds up less than this part of a second's answers. So many in a row are overlooked. */
const PAUSE = { slowPart: 0.3, maxSeconds: 3 };
/** The part of the way from idle to the target past which a P99 counts as raised. */
const RAISED_FRACTION = 0.35;

export const latencyStateSchema = z.object({
  /** How many seconds in a row have been hot, after the pauses that were overlooked. */
  overloadedSeconds: z.number().default(0),
  pauseSeconds: z.number().default(0),
  /** Histograms of the seconds that were not hot, newest first. */
  healthyHistograms: z.array(z.array(z.number())).default(() => []),
  /** The P99 of each of the last few seconds, newest first. */
  recentP99sMs: z.array(z.number()).default(() => []),
  secondsSeen: z.number().default(0),
  smoothP99Ms: z.number().default(0),
  idleP99Ms: z.number().nullable().default(null),
  /** False while that figure has been seen only under load, and so may not relax the target. */
  isIdleProven: z.boolean().default(false),
  /** Counts up while the P99 is over the aim, and down while it is under. Hot seconds leave it. */
  overSetpointSeconds: z.number().default(0),
  /** The load when that count began. */
  overSetpointFromUnits: z.number().default(0),
});

export type LatencyState = z.output<typeof latencyStateSchema>;

export interface Latency {
  overloadedSeconds: number;
  /** Of this second alone. */
  p99NowMs: number | null;
  /**
   * Whatever is slow may be a pause, as for garbage or for the CPU, which holds up a few requests
   * at any load. Load instead slows many of them, or raises latency for most of the last seconds.
   */
  mayBePause: boolean;
  /** The part of this second's requests that failed or hang. */
  failing: number;
  /** Good answers for each request sent. Below 1 a queue is growing, and above 1 it is draining. */
  throughput: number;
  /** Of the recent seconds that were not hot. */
  healthyP99Ms: number | null;
  targetMs: number;
  setpointMs: number;
  /** 1 at idle latency, falling to 0 at the aim. */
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
  const steadyMs = clamp(
    setpointMs,
    SETPOINT.minOfTarget * targetMs,
    SETPOINT.maxOfTarget * targetMs,
  );
  const noise = P99_NOISE.scale / Math.sqrt(Math.max(responses, P99_NOISE.minResponses));
  return steadyMs - noise * targetMs;
}

/** Latency has long been over the aim, although the load is light or has been halved. */
export function isSlowWithoutLoad(state: LatencyState, loadUnits: number, policy: Policy): boolean {
  const isLoadLow = loadUnits <= Math.max(2 * LIGHT_LOAD_UNITS, state.overSetpointFromUnits / 2);
  return (
    isLoadLow &&
    state.overSetpointSeconds >= Math.max(LONG_OVER_SETPOINT_SECONDS, policy.timing.visit)
  );
}

/** Accepts that the backend is this slow even when it is not busy. */
export function resetIdleLatency(state: LatencyState, idleP99Ms: number): void {
  const learned = { idleP99Ms, smoothP99Ms: idleP99Ms, secondsSeen: SECONDS_TO_LEARN_IDLE };
  Object.assign(state, latencyStateSchema.parse({ ...learned, isIdleProven: true }));
}

/** A backend on target has 1% of bad answers. Hot is three standard deviations more. */
function hasTooManyBad(bad: number, responses: number): boolean {
  const expected = responses / 100;
  return bad > expected + 3 * Math.sqrt(expected) + 1;
}

/** Idle latency is the lowest that the smoothed P99 has been. */
function learnIdle(state: LatencyState, healthyP99Ms: number, isLight: boolean): void {
  state.secondsSeen += 1;
  // Short memories at first, so that a backend's warm-up is soon forgotten.
  const memory = clamp(state.secondsSeen / 3, 1, 10);
  state.smoothP99Ms += (healthyP99Ms - state.smoothP99Ms) / memory;
  const lowest = state.secondsSeen > SECONDS_TO_LEARN_IDLE ? state.idleP99Ms : null;
  state.idleP99Ms = Math.min(lowest ?? Infinity, state.smoothP99Ms);
  if (isLight && healthyP99Ms >= 0.9 * state.idleP99Ms) state.isIdleProven = true;
}

/** Most of the last seconds were well on the way from idle to the target. */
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
  // A backend that hangs gives no samples until its requests time out.
  const hanging = Math.max(0, traffic.started / 2 - responses);
  const failed = traffic.overloadErrors + hanging;
  const isLight = units(traffic.forwarded) <= LIGHT_LOAD_UNITS;
  const isLearningIdle = policy.mayRelax && state.idleP99Ms === null && isLight;
  const slow = isLearningIdle
    ? 0
    : countSlowerThan(traffic.latency, targetInForceMs(state, policy));
  const isOverloaded = hasTooManyBad(slow + failed, responses);

  const kept = clamp(Math.ceil(state.secondsSeen / 2), 2, policy.timing.memory);
  if (!isOverloaded)
    pushNewest(state.healthyHistograms, traffic.latency, state.secondsSeen > 0 ? kept : 30);
  const healthyP99Ms = p99Ms(newestSamples(state.healthyHistograms, SAMPLES_FOR_P99), OUTLIERS);
  if (!isOverloaded && responses > 0 && healthyP99Ms !== null)
    learnIdle(state, healthyP99Ms, isLight);

  const targetMs = targetInForceMs(state, policy);
  const setpointMs = setpointFor(targetMs, state.idleP99Ms ?? 0, responses);
  const isOverSetpoint = healthyP99Ms !== null && healthyP99Ms > setpointMs;
  if (state.overSetpointSeconds === 0) state.overSetpointFromUnits = forwardedUnits(traffic);
  if (!isOverloaded)
    state.overSetpointSeconds = Math.max(0, state.overSetpointSeconds + (isOverSetpoint ? 1 : -1));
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
