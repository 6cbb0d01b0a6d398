// The brake: the limit on load that the filters enforce by shedding. `law.ts` lowers the admission
// rate, but that needs a whole visit to reduce the load, so an overload also sheds requests.
import { z } from "zod";
import { clamp } from "../numbers.ts";
import type { Policy } from "./inputs.ts";
import { isOnTarget, type Latency } from "./latency.ts";
import type { Load } from "./load.ts";

/** A single overloaded second is often noise, so the law acts on the second one in a row. */
export const OVERLOADED_SECONDS_TO_ACT = 2;
export const MIN_BRAKE_UNITS = 10;
/** Below this throughput the backend has stalled. Shedding cannot help, so the brake waits. */
const STALL = { throughput: 0.15, waitSeconds: 5 };
/** Above this throughput the backend's queue is emptying, so no further cut is needed. */
const DRAINING_THROUGHPUT = 1.03;
/** A cut needs this long to reach Envoy and to show in its reports. */
const SECONDS_BETWEEN_CUTS = 4;
/** A P99 over this multiple of the target means a broken backend, so shedding never gives up. */
const BROKEN_AT_MULTIPLE = 5;

export const brakeStateSchema = z.object({
  /** Gated units a second that may pass. Null while the brake is open. */
  unitsPerSecond: z.number().nullable().default(null),
  /** The gated load that the backend got through when the overload began. */
  onsetUnits: z.number().default(0),
  /** The count of overloads since the brake was last open, and the seconds since the latest. */
  overloads: z.number().default(0),
  healthySeconds: z.number().default(0),
  /** The last cut of the overload in progress. */
  lastCut: z.object({ overloadedSecond: z.number(), p99Ms: z.number() }).nullable().default(null),
  /** Set when shedding failed to lower the P99: that P99, and for how long it has lasted since. */
  ineffective: z.object({ p99Ms: z.number(), seconds: z.number() }).nullable().default(null),
});

export type BrakeState = z.output<typeof brakeStateSchema>;

function isCutDue({ lastCut }: BrakeState, { overloadedSeconds, throughput }: Latency): boolean {
  if (throughput > DRAINING_THROUGHPUT) return false;
  if (lastCut !== null) return overloadedSeconds >= lastCut.overloadedSecond + SECONDS_BETWEEN_CUTS;
  const isStalled = throughput < STALL.throughput;
  return overloadedSeconds >= (isStalled ? STALL.waitSeconds : OVERLOADED_SECONDS_TO_ACT);
}

/** True when half the load has been shed and latency has not fallen, so load is not the cause. */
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

/** Lowers the limit to a little under what the backend serves. */
function cut(state: BrakeState, latency: Latency, load: Load): void {
  const served = (load.core + load.gated) * clamp(latency.throughput, 0.3, 1) - load.core;
  const isFirst = state.lastCut === null;
  if (isFirst) {
    state.onsetUnits = Math.max(served, load.gated / 2);
    state.overloads += 1;
    state.healthySeconds = 0;
  }
  // The first cut is gentle. Each later one is in proportion to how far latency is over target.
  const overshoot = (latency.p99NowMs ?? Infinity) / latency.targetMs;
  const kept = clamp(overshoot ** (isFirst ? -0.1 : -1), 0.5, 0.95);
  const before = Math.min(state.unitsPerSecond ?? Infinity, served);
  state.unitsPerSecond = Math.max(MIN_BRAKE_UNITS, kept * before);
  state.lastCut = { overloadedSecond: latency.overloadedSeconds, p99Ms: latency.p99NowMs ?? 0 };
}

/**
 * Raises the limit quickly to 85% of what the backend served when the overload began, and then by
 * 1% a second. The growth accelerates while latency stays near idle, but less after each new
 * overload.
 */
function release(state: BrakeState, latency: Latency, load: Load): void {
  const allowed = state.unitsPerSecond;
  // When the limit is far above the load, any shedding comes from the request limit, so it opens.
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
    // A slow backend has occasional good seconds, so only a healthy P99 ends `ineffective`.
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
