// Step 2: the emergency brake. A lower rate takes a visit's length to lower the load, so in an
// overload the filter sheds requests of people who are already inside.
import { z } from "zod";
import { clamp } from "../numbers.ts";
import type { Policy } from "./inputs.ts";
import type { Latency } from "./latency.ts";
import type { Load } from "./load.ts";

/** One hot second may be a hiccup. */
export const HOT_SECONDS_TO_ACT = 2;
/** Long enough for a cut to reach Envoy, and for its effect to be reported. */
const SECONDS_BETWEEN_CUTS = 4;
export const LEAST_BRAKE_UNITS = 10;
/** Beyond this multiple of the target the backend is broken, not merely slow. */
const BROKEN = 5;

export const brakeStateSchema = z.object({
  /** Gated units a second that may pass. Null while the brake is open. */
  unitsPerSecond: z.number().nullable().default(null),
  /** The gated load when the overload began. */
  onsetUnits: z.number().default(0),
  p99AtCutMs: z.number().default(0),
  /** The P99 that shedding failed to lower, and for how long it has stayed. */
  futile: z.object({ p99Ms: z.number(), seconds: z.number() }).nullable().default(null),
});

export type BrakeState = z.output<typeof brakeStateSchema>;

/** Half the load is gone and the backend is as slow as before: load is not the cause. */
function isFutile(state: BrakeState, latency: Latency, load: Load, policy: Policy): boolean {
  const p99 = latency.p99NowMs ?? Infinity;
  const halved = load.gated <= Math.max(state.onsetUnits / 2, 1.5 * LEAST_BRAKE_UNITS);
  const unchanged = p99 > 0.8 * state.p99AtCutMs && p99 < BROKEN * policy.targetMs;
  return policy.mayRelax && halved && unchanged && latency.failing < 0.01;
}

function cut(state: BrakeState, latency: Latency, load: Load): void {
  const p99 = latency.p99NowMs ?? Infinity;
  const served = (load.core + load.gated) * (1 - latency.failing) - load.core;
  const kept = clamp(latency.targetMs / p99, 0.5, 0.9);
  const before = Math.min(state.unitsPerSecond ?? Infinity, served);
  state.unitsPerSecond = Math.max(LEAST_BRAKE_UNITS, kept * before);
  state.p99AtCutMs = latency.p99NowMs ?? 0;
}

/** Quickly back to most of the load that the overload began at, and slowly from there. */
function release(state: BrakeState, load: Load): void {
  const allowed = state.unitsPerSecond;
  if (allowed === null) return;
  const binds = load.shed > 0 && allowed < 1.5 * load.gated + LEAST_BRAKE_UNITS;
  const wider = Math.max(1.05 * allowed + 1, Math.min(1.5 * allowed, 0.8 * state.onsetUnits));
  state.unitsPerSecond = binds ? wider : null;
}

export function workBrake(state: BrakeState, latency: Latency, load: Load, policy: Policy): void {
  const { hotSeconds, p99NowMs } = latency;
  if (hotSeconds === 0) {
    state.futile = null;
    return release(state, load);
  }
  if (hotSeconds === 1) state.onsetUnits = load.gated;
  if (state.futile !== null) {
    const worse = (p99NowMs ?? Infinity) > 2 * state.futile.p99Ms;
    state.futile = worse ? null : { ...state.futile, seconds: state.futile.seconds + 1 };
    return;
  }
  if (hotSeconds % SECONDS_BETWEEN_CUTS !== HOT_SECONDS_TO_ACT) return;
  if (hotSeconds > HOT_SECONDS_TO_ACT && isFutile(state, latency, load, policy)) {
    state.futile = { p99Ms: p99NowMs ?? 0, seconds: 0 };
    state.unitsPerSecond = null;
  } else {
    cut(state, latency, load);
  }
}
