// Step 2: the emergency brake. A lower rate takes a visit's length to lower the load, so in an
// overload the filter sheds requests of people who are already inside.
import { z } from "zod";
import { clamp } from "../numbers.ts";
import type { Policy } from "./inputs.ts";
import { isOnTarget, type Latency } from "./latency.ts";
import type { Load } from "./load.ts";

/** One hot second may be a hiccup. */
export const OVERLOADED_SECONDS_TO_ACT = 2;
export const MIN_BRAKE_UNITS = 10;
/** A backend that answers next to nothing has stalled, and shedding will not hurry it. */
const STALL = { throughput: 0.15, waitSeconds: 5 };
/** At this throughput the backend's queue is emptying without help. */
const DRAINING_THROUGHPUT = 1.03;
/** Long enough for a cut to reach Envoy, and for its effect to be reported. */
const SECONDS_BETWEEN_CUTS = 4;
/** Beyond this multiple of the target the backend is broken, not merely slow. */
const BROKEN_AT_MULTIPLE = 5;

export const brakeStateSchema = z.object({
  /** Gated units a second that may pass. Null while the brake is open. */
  unitsPerSecond: z.number().nullable().default(null),
  /** The gated load that the backend got through when the overload began. */
  onsetUnits: z.number().default(0),
  /** Overloads since the brake was last open, and the seconds since the latest. */
  overloads: z.number().default(0),
  healthySeconds: z.number().default(0),
  /** The last cut of the overload in progress. */
  lastCut: z.object({ overloadedSecond: z.number(), p99Ms: z.number() }).nullable().default(null),
  /** The P99 that shedding failed to lower, and for how long it has stayed. */
  ineffective: z.object({ p99Ms: z.number(), seconds: z.number() }).nullable().default(null),
});

export type BrakeState = z.output<typeof brakeStateSchema>;

function isCutDue({ lastCut }: BrakeState, { overloadedSeconds, throughput }: Latency): boolean {
  if (throughput > DRAINING_THROUGHPUT) return false;
  if (lastCut !== null) return overloadedSeconds >= lastCut.overloadedSecond + SECONDS_BETWEEN_CUTS;
  const isStalled = throughput < STALL.throughput;
  return overloadedSeconds >= (isStalled ? STALL.waitSeconds : OVERLOADED_SECONDS_TO_ACT);
}

/** Half the load is gone and the backend is as slow as before: load is not the cause. */
function isSheddingIneffective(
  state: BrakeState,
  latency: Latency,
  load: Load,
  policy: Policy,
): boolean {
  if (state.lastCut === null || !policy.mayRelax || latency.failing >= 0.01) return false;
  const p99 = latency.p99NowMs ?? Infinity;
  const halved = load.gated <= Math.max(state.onsetUnits / 2, 1.5 * MIN_BRAKE_UNITS);
  return halved && p99 > 0.8 * state.lastCut.p99Ms && p99 < BROKEN_AT_MULTIPLE * policy.targetMs;
}

/** Down to a little under what the backend gets through. If that was not enough, harder. */
function cut(state: BrakeState, latency: Latency, load: Load): void {
  const served = (load.core + load.gated) * clamp(latency.throughput, 0.3, 1) - load.core;
  const isFirst = state.lastCut === null;
  if (isFirst) {
    state.onsetUnits = Math.max(served, load.gated / 2);
    state.overloads += 1;
    state.healthySeconds = 0;
  }
  const overshoot = (latency.p99NowMs ?? Infinity) / latency.targetMs;
  const kept = clamp(overshoot ** (isFirst ? -0.1 : -1), 0.5, 0.95);
  const before = Math.min(state.unitsPerSecond ?? Infinity, served);
  state.unitsPerSecond = Math.max(MIN_BRAKE_UNITS, kept * before);
  state.lastCut = { overloadedSecond: latency.overloadedSeconds, p99Ms: latency.p99NowMs ?? 0 };
}

/**
 * Quickly back to most of what the backend got through. From there 1% a second, and ever faster
 * while latency stays near idle, but with more care after each relapse.
 */
function release(state: BrakeState, latency: Latency, load: Load): void {
  const allowed = state.unitsPerSecond;
  // Far more than is used: then it is the request limit that sheds, not the brake.
  if (allowed === null || load.shed === 0 || allowed > 2.5 * load.gated + MIN_BRAKE_UNITS) {
    state.unitsPerSecond = null;
    state.overloads = 0;
    return;
  }
  state.healthySeconds += 1;
  const acceleration = (0.03 * state.healthySeconds * latency.headroom ** 4) / state.overloads;
  const quick = Math.min(2 * allowed, 0.85 * state.onsetUnits);
  state.unitsPerSecond = Math.max(quick, allowed * (1.01 + acceleration) + 1);
}

export function updateBrake(state: BrakeState, latency: Latency, load: Load, policy: Policy): void {
  if (latency.overloadedSeconds === 0) {
    // A slow backend has the odd second that is not hot.
    if (isOnTarget(latency)) state.ineffective = null;
    state.lastCut = null;
    release(state, latency, load);
  } else if (state.ineffective !== null) {
    state.ineffective.seconds += 1;
    if ((latency.p99NowMs ?? Infinity) > 2 * state.ineffective.p99Ms) state.ineffective = null;
  } else if (!isCutDue(state, latency)) {
    return;
  } else if (isSheddingIneffective(state, latency, load, policy)) {
    state.ineffective = { p99Ms: latency.p99NowMs ?? 0, seconds: 0 };
    state.unitsPerSecond = null;
  } else {
    cut(state, latency, load);
  }
}
