// The control law. It estimates how much load the backend can take (the ceiling), forecasts the
// load that issued passes will bring, and admits the highest rate that stays under the ceiling.
// docs/concepts/control-law.md has the maths. The service and the simulator both run this code.
import type { Cause } from "../../contracts/messages/admitter.ts";
import { clamp, mean, pushNewest } from "../numbers.ts";
import { OVERLOADED_SECONDS_TO_ACT, MIN_BRAKE_UNITS, updateBrake } from "./brake.ts";
import { trackEdgeOutage } from "./edge-outage.ts";
import { forecast, learnLoadByAge, recordIssued } from "./forecast.ts";
import type { Observation, Policy, SignalReading, Traffic } from "./inputs.ts";
import { setKneeFromOverload, probeKnee } from "./knee.ts";
import {
  isOnTarget,
  isSlowWithoutLoad,
  assessLatency,
  type Latency,
  resetIdleLatency,
  targetInForceMs,
} from "./latency.ts";
import { type Measurements, type Limit, limitsOnRate } from "./limits.ts";
import { forwardedUnits, type Load, loadOf, LOADS_KEPT } from "./load.ts";
import * as reasons from "./reasons.ts";
import { findSignalState, learnSignal } from "./signal-ceiling.ts";
import { initialState, type LawState } from "./state.ts";

export interface Decision {
  /** The rate for all rooms together. */
  admitPerSecond: number;
  cause: Cause;
  reason: string;
  signal: string | null;
  ceilingUnits: number | null;
  /** Gated units a second that the fleet may forward. Null while the brake is open. */
  brakeUnits: number | null;
}

/** Reports are not aligned with our ticks, so a gap shorter than this is normal. */
export const SILENT_SECONDS = 3;
const LONG_SILENT_SECONDS = 60;
/** How long a backend must stay slow under little load before its target is relaxed. */
const SECONDS_BEFORE_RELAXING = 45;
const QUIET_SECONDS_TO_DISENGAGE = 30;

const isOver = ({ value, limit }: SignalReading): boolean => value !== null && value > limit;

function isOverloadedOrBraking({ latency, brake }: LawState): boolean {
  return latency.overloadedSeconds >= OVERLOADED_SECONDS_TO_ACT || brake.unitsPerSecond !== null;
}

function relaxIfLoadIsNotTheCause(state: LawState, load: Load, policy: Policy): void {
  if (!policy.mayRelax) return;
  const { ineffective } = state.brake;
  if (ineffective !== null && ineffective.seconds >= SECONDS_BEFORE_RELAXING) {
    resetIdleLatency(state.latency, ineffective.p99Ms);
  } else if (isSlowWithoutLoad(state.latency, load.sustained, policy)) {
    resetIdleLatency(state.latency, state.latency.smoothP99Ms);
  } else {
    return;
  }
  const { brake, knee } = initialState();
  Object.assign(state, { brake, knee });
}

function learn(
  state: LawState,
  traffic: Traffic,
  signals: SignalReading[],
  policy: Policy,
): Measurements {
  const { timing } = policy;
  pushNewest(state.loads, forwardedUnits(traffic), LOADS_KEPT);
  const load = loadOf(traffic, state.loads, timing);

  relaxIfLoadIsNotTheCause(state, load, policy);
  const latency = assessLatency(state.latency, traffic, policy);
  const wasOpen = state.brake.overloads === 0;
  updateBrake(state.brake, latency, load, policy);
  if (wasOpen && state.brake.overloads > 0) setKneeFromOverload(state.knee, latency, load);
  const isRateAtMin = state.rate === policy.rate.min && !policy.hasNoWaitingRoom;
  if (!isOverloadedOrBraking(state)) probeKnee(state.knee, latency, load, timing, isRateAtMin);
  state.signals = signals.flatMap((signal) => {
    return learnSignal(findSignalState(state.signals, signal), signal, state.loads, timing) ?? [];
  });
  // Retries in an overload would overstate the load of a pass, and an edge outage understate it.
  if (!isOverloadedOrBraking(state) && state.edgeOutage === null) {
    learnLoadByAge(state.forecast, traffic.unitsByPassAge, timing);
  }

  const rateUnder = forecast(state.forecast, state.loads, timing);
  return { traffic, signals, load, latency, rateUnder };
}

/**
 * During an overload nobody new should enter, so that admitted visitors are served first. The limit
 * is 0, and the rooms' configured minimum is applied to it later.
 */
function overloadLimit({ latency, load }: Measurements): Limit {
  if (latency.overloadedSeconds > 0) {
    return { rate: 0, cause: "overload", reason: reasons.overloadReason(latency) };
  }
  const shedShare = load.shed / Math.max(1, load.shed + load.gated);
  return { rate: 0, cause: "brake", reason: reasons.brakeReason(shedShare) };
}

/** For `engage: threshold`: queueing starts when a target is breached, and ends after the crowd. */
function isEngaged(
  state: LawState,
  observation: Observation,
  latency: Latency,
  rate: number,
): boolean {
  const { signals, waiting, arrivalsPerSecond } = observation;
  const breached = isOverloadedOrBraking(state) || !isOnTarget(latency) || signals.some(isOver);
  const isSignalLost = signals.some(({ value }) => value === null);
  const crowded = waiting > 0 || arrivalsPerSecond >= 0.7 * rate;
  const holds = breached || isSignalLost || (state.engagedSeconds > 0 && crowded);
  state.engagedSeconds = holds ? QUIET_SECONDS_TO_DISENGAGE : Math.max(0, state.engagedSeconds - 1);
  return state.engagedSeconds > 0;
}

/** With no room to queue people, the brake also keeps the load under the measured ceilings. */
function brakeWithoutRooms(
  state: LawState,
  limits: Limit[],
  { load }: Measurements,
): number | null {
  const measured = limits.filter(({ cause }) => cause !== "slowStart" && cause !== "requestLimit");
  const allowed = Math.min(
    state.brake.unitsPerSecond ?? Infinity,
    ...measured.map(({ ceilingUnits = Infinity }) => ceilingUnits - load.core),
  );
  return allowed === Infinity ? null : Math.max(MIN_BRAKE_UNITS, allowed);
}

function decision(state: LawState, limit: Limit, policy: Policy): Decision {
  const targetMs = targetInForceMs(state.latency, policy);
  const notes = targetMs > policy.targetMs ? [reasons.relaxedNote(policy.targetMs, targetMs)] : [];
  return {
    admitPerSecond: clamp(limit.rate, policy.rate.min, policy.rate.max),
    cause: limit.cause,
    reason: [limit.reason, ...notes].join("; "),
    signal: limit.signal ?? null,
    ceilingUnits: limit.ceilingUnits ?? null,
    brakeUnits: state.brake.unitsPerSecond,
  };
}

function decideFromReports(
  state: LawState,
  observation: Observation,
  traffic: Traffic,
  policy: Policy,
): Decision {
  const measurements = learn(state, traffic, observation.signals, policy);
  const limits = limitsOnRate(state, measurements, policy);
  const { max } = policy.rate;

  let binding = limits.reduce((lowest, limit) => (limit.rate < lowest.rate ? limit : lowest));
  if (isOverloadedOrBraking(state)) binding = overloadLimit(measurements);
  if (!policy.hasNoWaitingRoom && binding.rate > max && !observation.signals.some(isOver)) {
    binding = { rate: max, cause: "roomMax", reason: reasons.AT_ROOM_MAX };
  }
  if (state.edgeOutage !== null && state.edgeOutage.rate < binding.rate) {
    binding = { rate: state.edgeOutage.rate, cause: "noReports", reason: reasons.EDGE_WAS_DOWN };
  }
  state.rate = clamp(binding.rate, policy.rate.min, max);
  const { latency } = measurements;
  if (policy.engage === "threshold" && !isEngaged(state, observation, latency, state.rate)) {
    return decision(state, { rate: max, cause: "notEngaged", reason: reasons.NOT_ENGAGED }, policy);
  }
  const decided = decision(state, binding, policy);
  if (policy.hasNoWaitingRoom) decided.brakeUnits = brakeWithoutRooms(state, limits, measurements);
  return decided;
}

/**
 * Without reports the load is unknown. The rate drops to the recent mean of admissions, and to half
 * of that after a minute, but never below the fallback unless a signal is over its limit.
 */
function decideWithoutReports(state: LawState, observation: Observation, policy: Policy): Decision {
  const { silentSeconds, rate } = state;
  state.brake = initialState().brake;
  state.latency.overloadedSeconds = 0;

  const over = observation.signals.find(isOver);
  if (over !== undefined) {
    state.rate = 0.9 * (rate ?? policy.rate.start);
    const named = { reason: reasons.signalReason(over), signal: over.name };
    return decision(state, { rate: state.rate, cause: "signal", ...named }, policy);
  }
  if (rate === null) {
    const reason = reasons.NEVER_REPORTED;
    return decision(state, { rate: policy.rate.start, cause: "noReports", reason }, policy);
  }
  const recentRate = mean(state.forecast.issued.slice(0, Math.ceil(policy.timing.visit)));
  if (silentSeconds === SILENT_SECONDS) state.rate = Math.min(rate, recentRate);
  if (silentSeconds === LONG_SILENT_SECONDS) state.rate = rate / 2;
  const held = Math.max(state.rate ?? 0, policy.rate.fallback);
  const reason = reasons.noReportsReason(silentSeconds);
  return decision(state, { rate: held, cause: "noReports", reason }, policy);
}

/**
 * One second of the law. It updates `state`, and does no I/O.
 *
 * @example decision = decide(state, observation, policyFrom(config), decision)
 */
export function decide(
  state: LawState,
  observation: Observation,
  policy: Policy,
  previous: Decision | null,
): Decision {
  recordIssued(state.forecast, observation.issuedPerSecond);
  state.edgeOutage = trackEdgeOutage(state, observation.isEdgeDown ?? false, policy);
  if (observation.traffic !== null) {
    state.silentSeconds = 0;
    return decideFromReports(state, observation, observation.traffic, policy);
  }
  state.silentSeconds += 1;
  if (state.silentSeconds >= SILENT_SECONDS) {
    return decideWithoutReports(state, observation, policy);
  }
  if (previous !== null) return previous;
  if (state.rate === null) return decideWithoutReports(state, observation, policy);
  return decision(state, { rate: state.rate, cause: "noReports", reason: reasons.RESUMED }, policy);
}
