// Estimates the knee of the latency curve, which is the load at which latency leaves its
// target. The estimate is set when latency rises (a "hit"), and then grows slowly, because capacity
// changes.
import { z } from "zod";
import type { Timing } from "./inputs.ts";
import { isOnTarget, type Latency } from "./latency.ts";
import type { Load } from "./load.ts";

/** After an overload, the knee is set to this fraction of the load that caused it. */
const BACK_OFF = 0.8;
/** These three are changes of the knee per `timing.settle`, as fractions of it. */
const SHRINK = { overTarget: 0.5, atSetpoint: 0.2 };
const GROWTH_AFTER_LONE_HIT = 0.12;
const ACCELERATION = 0.002;
/** A knee that has grown to this multiple of the load at its last hit is out of date. */
const DISCARD_AT_MULTIPLE = 4;
/** Under this load a few slow requests move the P99, so only a P99 over target counts as a hit. */
const SMALL_LOAD_UNITS = 100;

export const kneeStateSchema = z.object({
  /** The estimate of the knee. It is null while latency sets no limit. */
  units: z.number().nullable().default(null),
  /** The load at which latency was last too high. */
  hitUnits: z.number().default(0),
  /** The load at which latency was first too high. */
  firstHitUnits: z.number().default(0),
  /**
   * "sudden" is a first overload with no rise of latency before it, so load may not have caused it.
   * "lone" is any other first overload. "repeated" means that this load has raised latency before.
   */
  hit: z.enum(["sudden", "lone", "repeated"]).default("lone"),
  healthySeconds: z.number().default(0),
  /** Seconds in a row with the rate at its minimum, although latency was on target. */
  minRateSeconds: z.number().default(0),
});

export type KneeState = z.output<typeof kneeStateSchema>;

/** Called when the brake has just come on. */
export function setKneeFromOverload(state: KneeState, latency: Latency, load: Load): void {
  if (state.units === null) {
    state.firstHitUnits = load.recent;
    state.hit = latency.headroom > 0.7 ? "sudden" : "lone";
  } else {
    state.hit = load.recent < 1.25 * state.hitUnits ? "repeated" : "lone";
  }
  state.hitUnits = load.recent;
  state.units = BACK_OFF * load.recent;
  state.minRateSeconds = 0;
  state.healthySeconds = 0;
}

/**
 * True when latency has reached the setpoint, or when a knee is known and this second was
 * overloaded for another reason than a stall or a pause.
 */
function isAtKnee(state: KneeState, latency: Latency, load: Load): boolean {
  if (load.sustained < SMALL_LOAD_UNITS) return !isOnTarget(latency);
  const { headroom, overloadedSeconds, throughput, mayBePause } = latency;
  if (mayBePause) return false;
  return headroom === 0 || (state.units !== null && overloadedSeconds > 0 && throughput > 0.8);
}

/** True when the backend is healthy under the load that it failed at, so load was not the cause. */
function isDisproved(state: KneeState, latency: Latency, load: Load, timing: Timing): boolean {
  const noise = 2 * Math.sqrt(state.hitUnits);
  const carried = state.healthySeconds >= timing.settle && load.sustained >= state.hitUnits - noise;
  if (!carried) return false;
  const outlastedLoad = state.hitUnits < state.firstHitUnits / 4;
  if ((state.hit === "sudden" || outlastedLoad) && latency.headroom > 0.85) return true;
  return state.minRateSeconds >= 1.5 * timing.settle && state.hitUnits < SMALL_LOAD_UNITS;
}

/**
 * Returns the knee's growth in units a second. The square root speeds it up on small sites, where a
 * hit may be only noise.
 */
function growth(units: number, state: KneeState, latency: Latency, timing: Timing): number {
  const recovery = state.hit === "repeated" ? 0 : GROWTH_AFTER_LONE_HIT;
  const part = recovery + (ACCELERATION * state.healthySeconds) / timing.settle;
  return ((units * part + Math.sqrt(units) / 2) * latency.headroom ** 4) / timing.settle;
}

/** Outside an overload, lowers the knee if latency has risen, and raises it otherwise. */
export function probeKnee(
  state: KneeState,
  latency: Latency,
  load: Load,
  timing: Timing,
  isRateAtMin: boolean,
): void {
  state.minRateSeconds = isRateAtMin && isOnTarget(latency) ? state.minRateSeconds + 1 : 0;
  if (isAtKnee(state, latency, load)) {
    if (state.units === null) state.firstHitUnits = load.sustained;
    const kneeUnits = Math.min(state.units ?? Infinity, load.sustained);
    const shrink =
      (latency.p99NowMs ?? 0) > latency.targetMs ? SHRINK.overTarget : SHRINK.atSetpoint;
    state.units = kneeUnits * (1 - shrink / timing.settle);
    state.hitUnits = load.sustained;
    state.hit = "repeated";
    state.healthySeconds = 0;
  } else if (state.units !== null) {
    state.healthySeconds += 1;
    const units = state.units + growth(state.units, state, latency, timing);
    const isGone =
      units >= DISCARD_AT_MULTIPLE * state.hitUnits || isDisproved(state, latency, load, timing);
    state.units = isGone ? null : units;
  }
}
