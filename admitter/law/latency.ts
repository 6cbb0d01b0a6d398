// Step 1: is the backend overloaded, and how close to it is it otherwise?
import { z } from "zod";
import { clamp, remember, sum } from "../numbers.ts";
import { countSlowerThan, newestSamples, p99Ms } from "./histogram.ts";
import type { Policy, Traffic } from "./inputs.ts";
import { forwardedUnits, units } from "./load.ts";

/** The law aims under the target, so that noise stays under it: this far from idle, within bounds. */
const AIM = { fromIdle: 0.7, leastOfTarget: 0.77, mostOfTarget: 0.95 };
/** The fewer a second's answers, the more its P99 jumps: by this over their root, as a part. */
const JUMPINESS = { scale: 2.5, leastAnswers: 400 };
/** An idle P99 over this part of the target leaves no room to steer in. */
const IDLE_LIMIT = 0.7;
/** Under this much gated load, what the backend shows is taken as its idle latency. */
const LIGHT_LOAD = 50;
const SAMPLES_FOR_P99 = 2000;
/** So that a quiet site's P99 is not simply its slowest request. */
const OUTLIERS = 2;
const SECONDS_TO_LEARN_IDLE = 10;
const STUCK_SECONDS = 120;
/** A pause holds up less than this part of a second's answers. So many in a row are overlooked. */
const PAUSE = { slowPart: 0.3, mostSeconds: 3 };
/** The part of the way from idle to the target past which a P99 counts as raised. */
const RAISED = 0.35;

export const latencyStateSchema = z.object({
  /** How many seconds in a row have been hot, after the pauses that were overlooked. */
  hotSeconds: z.number().default(0),
  pauseSeconds: z.number().default(0),
  /** Histograms of the seconds that were not hot, newest first. */
  calm: z.array(z.array(z.number())).default(() => []),
  /** The P99 of each of the last few seconds, newest first. */
  recentP99sMs: z.array(z.number()).default(() => []),
  secondsSeen: z.number().default(0),
  smoothP99Ms: z.number().default(0),
  idleP99Ms: z.number().nullable().default(null),
  /** False while that figure has been seen only under load, and so may not relax the target. */
  isIdleProven: z.boolean().default(false),
  /** Counts up while the P99 is over the aim, and down while it is under. Hot seconds leave it. */
  stuckSeconds: z.number().default(0),
  /** The load when that count began. */
  stuckFromUnits: z.number().default(0),
});

export type LatencyState = z.output<typeof latencyStateSchema>;

export interface Latency {
  hotSeconds: number;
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
  calmP99Ms: number | null;
  targetMs: number;
  aimMs: number;
  /** 1 at idle latency, falling to 0 at the aim. */
  headroom: number;
}

export const isOnTarget = ({ calmP99Ms, targetMs }: Latency): boolean =>
  (calmP99Ms ?? 0) <= targetMs;

export function targetInForceMs(state: LatencyState, policy: Policy): number {
  const { idleP99Ms, isIdleProven } = state;
  const tooSlow = isIdleProven && idleP99Ms !== null && idleP99Ms > IDLE_LIMIT * policy.targetMs;
  return tooSlow && policy.mayRelax ? 2 * idleP99Ms : policy.targetMs;
}

function aimFor(targetMs: number, idleP99Ms: number, answers: number): number {
  const aimMs = idleP99Ms + AIM.fromIdle * (targetMs - idleP99Ms);
  const steadyMs = clamp(aimMs, AIM.leastOfTarget * targetMs, AIM.mostOfTarget * targetMs);
  const jump = JUMPINESS.scale / Math.sqrt(Math.max(answers, JUMPINESS.leastAnswers));
  return steadyMs - jump * targetMs;
}

/** Latency has long been over the aim, although the load is light or has been halved. */
export function isStuck(state: LatencyState, loadUnits: number, policy: Policy): boolean {
  const isRelieved = loadUnits <= Math.max(2 * LIGHT_LOAD, state.stuckFromUnits / 2);
  return isRelieved && state.stuckSeconds >= Math.max(STUCK_SECONDS, policy.timing.visit);
}

/** Accepts that the backend is this slow even when it is not busy. */
export function rebase(state: LatencyState, idleP99Ms: number): void {
  const learned = { idleP99Ms, smoothP99Ms: idleP99Ms, secondsSeen: SECONDS_TO_LEARN_IDLE };
  Object.assign(state, latencyStateSchema.parse({ ...learned, isIdleProven: true }));
}

/** A backend on target has 1% of bad answers. Hot is three standard deviations more. */
function isHot(bad: number, answers: number): boolean {
  const expected = answers / 100;
  return bad > expected + 3 * Math.sqrt(expected) + 1;
}

/** Idle latency is the lowest that the smoothed P99 has been. */
function learnIdle(state: LatencyState, calmP99Ms: number, isLight: boolean): void {
  state.secondsSeen += 1;
  // Short memories at first, so that a backend's warm-up is soon forgotten.
  const memory = clamp(state.secondsSeen / 3, 1, 10);
  state.smoothP99Ms += (calmP99Ms - state.smoothP99Ms) / memory;
  const lowest = state.secondsSeen > SECONDS_TO_LEARN_IDLE ? state.idleP99Ms : null;
  state.idleP99Ms = Math.min(lowest ?? Infinity, state.smoothP99Ms);
  if (isLight && calmP99Ms >= 0.9 * state.idleP99Ms) state.isIdleProven = true;
}

/** Most of the last seconds were well on the way from idle to the target. */
function isRaised({ recentP99sMs, idleP99Ms }: LatencyState, targetMs: number): boolean {
  const raisedMs = targetMs - (1 - RAISED) * (targetMs - (idleP99Ms ?? 0));
  return recentP99sMs.filter((each) => each > raisedMs).length > recentP99sMs.length / 2;
}

function countHot(state: LatencyState, hot: boolean, mayBePause: boolean): void {
  const isOverlooked =
    mayBePause && state.hotSeconds === 0 && state.pauseSeconds < PAUSE.mostSeconds;
  if (!hot) Object.assign(state, { hotSeconds: 0, pauseSeconds: 0 });
  else if (isOverlooked) state.pauseSeconds += 1;
  else state.hotSeconds += 1;
}

export function judgeLatency(state: LatencyState, traffic: Traffic, policy: Policy): Latency {
  const answers = sum(traffic.latency);
  // A backend that hangs gives no samples until its requests time out.
  const hanging = Math.max(0, traffic.started / 2 - answers);
  const failed = traffic.overloadErrors + hanging;
  const isLight = units(traffic.forwarded) <= LIGHT_LOAD;
  const isFirstLook = policy.mayRelax && state.idleP99Ms === null && isLight;
  const slow = isFirstLook ? 0 : countSlowerThan(traffic.latency, targetInForceMs(state, policy));
  const hot = isHot(slow + failed, answers);

  const kept = clamp(Math.ceil(state.secondsSeen / 2), 2, policy.timing.memory);
  if (!hot) remember(state.calm, traffic.latency, state.secondsSeen > 0 ? kept : 30);
  const calmP99Ms = p99Ms(newestSamples(state.calm, SAMPLES_FOR_P99), OUTLIERS);
  if (!hot && answers > 0 && calmP99Ms !== null) learnIdle(state, calmP99Ms, isLight);

  const targetMs = targetInForceMs(state, policy);
  const aimMs = aimFor(targetMs, state.idleP99Ms ?? 0, answers);
  const overAim = calmP99Ms !== null && calmP99Ms > aimMs;
  if (state.stuckSeconds === 0) state.stuckFromUnits = forwardedUnits(traffic);
  if (!hot) state.stuckSeconds = Math.max(0, state.stuckSeconds + (overAim ? 1 : -1));
  const range = Math.max(aimMs - (state.idleP99Ms ?? 0), aimMs / 10);
  const p99NowMs = p99Ms(traffic.latency);
  remember(state.recentP99sMs, p99NowMs ?? 0, policy.timing.settle);
  const failing = Math.min(1, failed / Math.max(1, answers + hanging));
  const isFewSlow = slow < PAUSE.slowPart * Math.max(1, answers);
  const mayBePause = isFewSlow && !isRaised(state, targetMs);
  countHot(state, hot, mayBePause && failing < 0.01);
  return {
    hotSeconds: state.hotSeconds,
    p99NowMs,
    mayBePause,
    failing,
    throughput: (answers - traffic.overloadErrors + 1) / (traffic.started + 1),
    calmP99Ms,
    targetMs,
    aimMs,
    headroom: calmP99Ms === null ? 1 : clamp((aimMs - calmP99Ms) / range, 0, 1),
  };
}
