// The control law. It estimates how much load the backend can take (the ceiling), forecasts the
// load that issued passes will bring, and admits the highest rate that stays under the ceiling.
// docs/concepts/control-law.md explains it. The service and the simulator both run this code.
import type { Cause } from "../../contracts/messages/admitter.ts";
import { clamp, sum } from "../numbers.ts";
import { brakeStateSchema, gatedUnitsUnder } from "./brake.ts";
import {
  BACK_OFF,
  DISENGAGE_SECONDS,
  MAX_WINDOW_SECONDS,
  SETTLE_SECONDS,
  SILENT_SECONDS,
} from "./constants.ts";
import { recordIssued } from "./forecast.ts";
import type { Observation, Policy, SignalReading, Traffic } from "./inputs.ts";
import { learn, type Measurements } from "./learn.ts";
import { type Limit, limitsOnRate } from "./limits.ts";
import * as reasons from "./reasons.ts";
import type { LawState } from "./state.ts";
import { configuredTargetMs, targetInForceMs } from "./targets.ts";

export interface Decision {
  /** The rate for all rooms together. */
  admitPerSecond: number;
  /** The rate for all rooms together if the admitter dies, for those that set no `fallback`. */
  fallbackPerSecond: number;
  cause: Cause;
  reason: string;
  signal: string | null;
  ceilingUnits: number | null;
  /** Brake tokens a second that the fleet may forward. Null while the brake is open. */
  brakeUnits: number | null;
}

const isOver = ({ value, limit }: SignalReading): boolean => value !== null && value > limit;

/** In an overload nobody new should enter, so that admitted visitors are served first. */
function overloadLimit(state: LawState, { overload, load }: Measurements): Limit | null {
  if (overload.reason !== null && (overload.isConfirmed || state.brake.units !== null)) {
    return { rate: 0, cause: "overload", reason: overload.reason };
  }
  if (state.brake.units === null) return null;
  const shedShare = load.shed / Math.max(1, load.shed + load.gated);
  return { rate: 0, cause: "brake", reason: reasons.brakeReason(shedShare) };
}

/** For `engage: threshold`: queueing starts when a target is breached, and ends after the crowd. */
function isEngaged(state: LawState, observation: Observation, isBreached: boolean): boolean {
  const { signals, waiting, arrivalsPerSecond } = observation;
  const isSignalBad = signals.some((signal) => signal.value === null || isOver(signal));
  const isCrowded = waiting > 0 || arrivalsPerSecond >= BACK_OFF * (state.rate ?? 0);
  const holds = isBreached || isSignalBad || (state.engagedSeconds > 0 && isCrowded);
  state.engagedSeconds = holds ? DISENGAGE_SECONDS : Math.max(0, state.engagedSeconds - 1);
  return state.engagedSeconds > 0;
}

/** The lowest ceiling that the backend itself has shown, by its latency or by a signal. */
function measuredCeiling(limits: Limit[]): number {
  const measured = limits.filter(({ cause }) => cause !== "slowStart" && cause !== "requestLimit");
  return Math.min(...measured.map(({ ceilingUnits = Infinity }) => ceilingUnits));
}

/** With no room to queue people, the brake also keeps the load under the measured ceilings. */
function brakeWithoutRooms(
  state: LawState,
  limits: Limit[],
  { load }: Measurements,
): number | null {
  const underCeilings = gatedUnitsUnder(measuredCeiling(limits), load);
  const allowed = Math.min(state.brake.units ?? Infinity, underCeilings);
  return allowed === Infinity ? null : allowed * load.tokensPerUnit;
}

function relaxedNotes({ targets }: LawState, policy: Policy): string[] {
  return targets.flatMap(({ route }) => {
    const configuredMs = configuredTargetMs(route, policy) ?? 0;
    const targetMs = targetInForceMs(targets, route, policy) ?? 0;
    return targetMs > configuredMs ? [reasons.relaxedNote(route, configuredMs, targetMs)] : [];
  });
}

function decision(state: LawState, limit: Limit, policy: Policy): Decision {
  const { min, start, max } = policy.rate;
  return {
    admitPerSecond: clamp(limit.rate, min, max),
    fallbackPerSecond: clamp(state.provenRate ?? start, min, max),
    cause: limit.cause,
    reason: [limit.reason, ...relaxedNotes(state, policy)].join("; "),
    signal: limit.signal ?? null,
    ceilingUnits: limit.ceilingUnits === Infinity ? null : (limit.ceilingUnits ?? null),
    brakeUnits: state.brake.units && state.brake.units * state.brake.tokensPerUnit,
  };
}

function decideFromReports(
  state: LawState,
  observation: Observation,
  traffic: Traffic,
  policy: Policy,
): Decision {
  const measurements = learn(state, observation, traffic, policy);
  const limits = limitsOnRate(state, observation.signals, measurements, policy);
  const { min, start, max } = policy.rate;
  const { rateFor } = measurements;
  state.provenRate = Math.min(
    rateFor(BACK_OFF * measuredCeiling(limits)),
    Math.max(start, rateFor(state.peakUnits)),
  );

  const overloaded = overloadLimit(state, measurements);
  let binding =
    overloaded ?? limits.reduce((lowest, next) => (next.rate < lowest.rate ? next : lowest));
  if (!policy.hasNoWaitingRoom && binding.rate > max && !observation.signals.some(isOver)) {
    binding = { rate: max, cause: "roomMax", reason: reasons.AT_ROOM_MAX };
  }
  if (observation.isEdgeDown && state.rate !== null && state.rate < binding.rate) {
    binding = { rate: state.rate, cause: "noReports", reason: reasons.EDGE_WAS_DOWN };
  }
  state.rate = clamp(binding.rate, min, max);
  const isBreached = overloaded !== null || measurements.pressure.isOverTarget;
  if (policy.engage === "threshold" && !isEngaged(state, observation, isBreached)) {
    return decision(state, { rate: max, cause: "notEngaged", reason: reasons.NOT_ENGAGED }, policy);
  }
  const decided = decision(state, binding, policy);
  if (policy.hasNoWaitingRoom) decided.brakeUnits = brakeWithoutRooms(state, limits, measurements);
  return decided;
}

/**
 * Without reports the load is unknown. The rate drops to one that has proved safe, and to half of
 * that after a minute, but not below a configured fallback unless a signal is over its limit.
 */
function decideWithoutReports(state: LawState, observation: Observation, policy: Policy): Decision {
  const { silentSeconds, rate } = state;
  state.brake = brakeStateSchema.parse({});
  state.overload.seconds = 0;

  const over = observation.signals.find(isOver);
  if (over !== undefined) {
    state.rate = BACK_OFF * (rate ?? policy.rate.start);
    const named = { reason: reasons.signalReason(over), signal: over.name };
    return decision(state, { rate: state.rate, cause: "signal", ...named }, policy);
  }
  if (rate === null) {
    const reason = reasons.NEVER_REPORTED;
    return decision(state, { rate: policy.rate.start, cause: "noReports", reason }, policy);
  }
  if (silentSeconds === SILENT_SECONDS) state.rate = Math.min(rate, state.provenRate ?? rate);
  if (silentSeconds === MAX_WINDOW_SECONDS) state.rate = rate / 2;
  const held = Math.max(state.rate ?? 0, policy.rate.fallback);
  const reason = reasons.noReportsReason(silentSeconds);
  return decision(state, { rate: held, cause: "noReports", reason }, policy);
}

/** A few visitors at once cannot overload even a small site, so a quiet one starts at a higher rate. */
function withBurst(policy: Policy, { forecast }: LawState): Policy {
  const unused = policy.rate.burst - sum(forecast.issued.slice(0, SETTLE_SECONDS));
  return { ...policy, rate: { ...policy.rate, start: Math.max(policy.rate.start, unused) } };
}

/**
 * One second of the law. It updates `state`, and does no I/O.
 *
 * @example decision = decide(state, observation, policyFrom(config), decision)
 */
export function decide(
  state: LawState,
  observation: Observation,
  configured: Policy,
  previous: Decision | null,
): Decision {
  // A room that does not answer may be issuing nothing, and passes that were never issued would
  // make a visit look cheaper than it is.
  recordIssued(state.forecast, observation.isEdgeDown ? 0 : observation.issuedPerSecond);
  const policy = withBurst(configured, state);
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
