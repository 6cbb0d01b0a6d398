// Step 3a: the knee, which is the load at which latency leaves its target. It is found by touching
// it, and probed again from time to time, because capacity changes.
import { z } from "zod";
import type { Timing } from "./inputs.ts";
import { isOnTarget, type Latency } from "./latency.ts";
import type { Load } from "./load.ts";

/** After an overload, the knee is this part of the load that met it. */
const BACK_OFF = 0.8;
/** Changes of the knee, as parts of it, for each `timing.settle`. */
const SHRINK = { overTarget: 0.5, atSetpoint: 0.2 };
const GROWTH_AFTER_LONE_HIT = 0.12;
const ACCELERATION = 0.002;
/** A knee that has grown this far past its hit no longer says anything. */
const DISCARD_AT_MULTIPLE = 4;
/** Under this load a few slow requests move the P99, so a knee takes more evidence. */
const SMALL_UNITS = 100;

export const kneeStateSchema = z.object({
  /** Null until latency has set a limit. */
  units: z.number().nullable().default(null),
  /** The load at which latency was last too high. */
  hitUnits: z.number().default(0),
  /** The load at which it was first too high. */
  firstHitUnits: z.number().default(0),
  /**
   * sudden: a first overload that latency gave no warning of, so load may not have caused it.
   * lone: any other first overload. repeated: latency has objected to this load more than once.
   */
  hit: z.enum(["sudden", "lone", "repeated"]).default("lone"),
  healthySeconds: z.number().default(0),
  /** Seconds in a row with the rate at its least, although latency was on target. */
  minRateSeconds: z.number().default(0),
});

export type KneeState = z.output<typeof kneeStateSchema>;

/** The brake has just come on. */
export function setKneeFromOverload(state: KneeState, latency: Latency, load: Load): void {
  if (state.units === null) state.firstHitUnits = load.recent;
  if (state.units === null) state.hit = latency.headroom > 0.7 ? "sudden" : "lone";
  else state.hit = load.recent < 1.25 * state.hitUnits ? "repeated" : "lone";
  state.hitUnits = load.recent;
  state.units = BACK_OFF * load.recent;
  state.minRateSeconds = 0;
  state.healthySeconds = 0;
}

/** Latency has risen to the aim, or a known knee has given a hot second that was no stall. */
function isAtKnee(state: KneeState, latency: Latency, load: Load): boolean {
  if (load.sustained < SMALL_UNITS) return !isOnTarget(latency);
  const { headroom, overloadedSeconds, throughput, mayBePause } = latency;
  if (mayBePause) return false;
  return headroom === 0 || (state.units !== null && overloadedSeconds > 0 && throughput > 0.8);
}

/** The backend calmly carries the very load that it failed at, so load was not the cause. */
function isDisproved(state: KneeState, latency: Latency, load: Load, timing: Timing): boolean {
  const noise = 2 * Math.sqrt(state.hitUnits);
  const carried = state.healthySeconds >= timing.settle && load.sustained >= state.hitUnits - noise;
  if (!carried) return false;
  const outlastedLoad = state.hitUnits < state.firstHitUnits / 4;
  if ((state.hit === "sudden" || outlastedLoad) && latency.headroom > 0.85) return true;
  return state.minRateSeconds >= 1.5 * timing.settle && state.hitUnits < SMALL_UNITS;
}

/** Units a second. The square root matters only on small sites, where a hit may be mere noise. */
function growth(units: number, state: KneeState, latency: Latency, timing: Timing): number {
  const fading = state.hit === "repeated" ? 0 : GROWTH_AFTER_LONE_HIT;
  const part = fading + (ACCELERATION * state.healthySeconds) / timing.settle;
  return ((units * part + Math.sqrt(units) / 2) * latency.headroom ** 4) / timing.settle;
}

/** For each second without trouble. */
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
