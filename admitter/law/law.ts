// The control law. It estimates how much load the backend can take (the ceiling), forecasts the
// load that issued passes will bring, and admits the highest rate that stays under the ceiling.
// docs/concepts/control-law.md has the maths. The service and the simulator both run this code.
import type { Cause } from "../../contracts/messages/admitter.ts";
import { clamp, mean, remember } from "../numbers.ts";
import { HOT_SECONDS_TO_ACT, LEAST_BRAKE_UNITS, workBrake } from "./brake.ts";
import { followCutOff } from "./cut-off.ts";
import { forecast, learnLoadByAge, recordIssued } from "./forecast.ts";
import type { Observation, Policy, SignalReading, Traffic } from "./inputs.ts";
import { hitKnee, probeKnee } from "./knee.ts";
import { isOnTarget, isStuck, judgeLatency, rebase, targetInForceMs } from "./latency.ts";
import { type Findings, type Limit, limitsOnRate } from "./limits.ts";
import { forwardedUnits, type Load, loadOf, LOADS_KEPT } from "./load.ts";
import * as reasons from "./reasons.ts";
import { knownOf, learnSignal } from "./signal-ceiling.ts";
import { coldState, type LawState } from "./state.ts";

export interface Decision {
  /** For all rooms together. */
  admitPerSecond: number;
  cause: Cause;
  reason: string;
  signal: string | null;
  ceilingUnits: number | null;
  /** Gated units a second that the fleet may forward. Null while the brake is open. */
  brakeUnits: number | null;
}

/** Reports and our own seconds drift past each other, so a short gap means nothing. */
export const SILENT_SECONDS = 3;
const LONG_SILENT_SECONDS = 60;
/** How long a backend must stay slow under little load before its target is relaxed. */
const FUTILE_SECONDS = 45;
const QUIET_SECONDS_TO_DISENGAGE = 30;

const isOver = ({ value, limit }: SignalReading): boolean => value !== null && value > limit;

function inTrouble({ latency, brake }: LawState): boolean {
  return latency.hotSeconds >= HOT_SECONDS_TO_ACT || brake.unitsPerSecond !== null;
}

function relaxIfLoadIsNotTheCause(state: LawState, load: Load, policy: Policy): void {
  const { futile } = state.brake;
  const isFutile = futile !== null && futile.seconds >= FUTILE_SECONDS;
  if (!policy.mayRelax || !(isFutile || isStuck(state.latency, load.sustained, policy))) return;
  rebase(state.latency, isFutile ? futile.p99Ms : state.latency.smoothP99Ms);
  const { brake, knee } = coldState();
  Object.assign(state, { brake, knee });
}

function learn(
  state: LawState,
  traffic: Traffic,
  signals: SignalReading[],
  policy: Policy,
): Findings {
  const { timing } = policy;
  remember(state.loads, forwardedUnits(traffic), LOADS_KEPT);
  const load = loadOf(traffic, state.loads, timing);

  relaxIfLoadIsNotTheCause(state, load, policy);
  const latency = judgeLatency(state.latency, traffic, policy);
  const wasOpen = state.brake.overloads === 0;
  workBrake(state.brake, latency, load, policy);
  if (wasOpen && state.brake.overloads > 0) hitKnee(state.knee, latency, load);
  const isRateLeast = state.rate === policy.rate.min && !policy.shedsAlone;
  if (!inTrouble(state)) probeKnee(state.knee, latency, load, timing, isRateLeast);
  state.signals = signals.flatMap((signal) => {
    return learnSignal(knownOf(state.signals, signal), signal, state.loads, timing) ?? [];
  });
  // Retries would make visitors look heavier than they are, and a dead edge lighter.
  if (!inTrouble(state) && state.cutOff === null) {
    learnLoadByAge(state.forecast, traffic.unitsByPassAge, timing);
  }

  const rateUnder = forecast(state.forecast, state.loads, timing);
  return { traffic, signals, load, latency, rateUnder };
}

/** In trouble nobody new comes in: those inside are served first. */
function troubleLimit({ latency, load }: Findings): Limit {
  if (latency.hotSeconds > 0) {
    return { rate: 0, cause: "overload", reason: reasons.overloadReason(latency) };
  }
  const shedShare = load.shed / Math.max(1, load.shed + load.gated);
  return { rate: 0, cause: "brake", reason: reasons.brakeReason(shedShare) };
}

/** For `engage: threshold`: on at a breach, and off once the crowd has gone. */
function isEngaged(state: LawState, seen: Observation, findings: Findings, rate: number): boolean {
  const breached = inTrouble(state) || !isOnTarget(findings.latency) || seen.signals.some(isOver);
  const blind = seen.signals.some(({ value }) => value === null);
  const crowded = seen.waiting > 0 || seen.arrivalsPerSecond >= 0.7 * rate;
  const holds = breached || blind || (state.engagedSeconds > 0 && crowded);
  state.engagedSeconds = holds ? QUIET_SECONDS_TO_DISENGAGE : Math.max(0, state.engagedSeconds - 1);
  return state.engagedSeconds > 0;
}

/** With no room to hold people back, the brake also keeps load under the measured ceilings. */
function brakeAlone(state: LawState, limits: Limit[], { load }: Findings): number | null {
  const measured = limits.filter(({ cause }) => cause !== "slowStart" && cause !== "requestLimit");
  const allowed = Math.min(
    state.brake.unitsPerSecond ?? Infinity,
    ...measured.map(({ ceilingUnits = Infinity }) => ceilingUnits - load.core),
  );
  return allowed === Infinity ? null : Math.max(LEAST_BRAKE_UNITS, allowed);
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
  seen: Observation,
  traffic: Traffic,
  policy: Policy,
): Decision {
  const findings = learn(state, traffic, seen.signals, policy);
  const limits = limitsOnRate(state, findings, policy);
  const { max } = policy.rate;

  let binding = limits.reduce((lowest, limit) => (limit.rate < lowest.rate ? limit : lowest));
  if (inTrouble(state)) binding = troubleLimit(findings);
  if (!policy.shedsAlone && binding.rate > max && !seen.signals.some(isOver)) {
    binding = { rate: max, cause: "roomMax", reason: reasons.AT_ROOM_MAX };
  }
  if (state.cutOff !== null && state.cutOff.rate < binding.rate) {
    binding = { rate: state.cutOff.rate, cause: "noReports", reason: reasons.EDGE_WAS_DOWN };
  }
  state.rate = clamp(binding.rate, policy.rate.min, max);
  if (policy.engage === "threshold" && !isEngaged(state, seen, findings, state.rate)) {
    return decision(state, { rate: max, cause: "notEngaged", reason: reasons.NOT_ENGAGED }, policy);
  }
  const decided = decision(state, binding, policy);
  if (policy.shedsAlone) decided.brakeUnits = brakeAlone(state, limits, findings);
  return decided;
}

/** Blind, the law keeps to what the backend has lately been given, and halves that in a minute. */
function decideInSilence(state: LawState, seen: Observation, policy: Policy): Decision {
  const { silentSeconds, rate } = state;
  state.brake = coldState().brake;
  state.latency.hotSeconds = 0;

  const over = seen.signals.find(isOver);
  if (over !== undefined) {
    state.rate = 0.9 * (rate ?? policy.rate.start);
    const named = { reason: reasons.signalReason(over), signal: over.name };
    return decision(state, { rate: state.rate, cause: "signal", ...named }, policy);
  }
  if (rate === null) {
    const reason = reasons.NEVER_REPORTED;
    return decision(state, { rate: policy.rate.start, cause: "noReports", reason }, policy);
  }
  const proven = mean(state.forecast.issued.slice(0, Math.ceil(policy.timing.visit)));
  if (silentSeconds === SILENT_SECONDS) state.rate = Math.min(rate, proven);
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
  seen: Observation,
  policy: Policy,
  previous: Decision | null,
): Decision {
  recordIssued(state.forecast, seen.issuedPerSecond);
  state.cutOff = followCutOff(state, seen.isEdgeDown ?? false, policy);
  if (seen.traffic !== null) {
    state.silentSeconds = 0;
    return decideFromReports(state, seen, seen.traffic, policy);
  }
  state.silentSeconds += 1;
  if (state.silentSeconds >= SILENT_SECONDS) return decideInSilence(state, seen, policy);
  if (previous !== null) return previous;
  if (state.rate === null) return decideInSilence(state, seen, policy);
  return decision(state, { rate: state.rate, cause: "noReports", reason: reasons.RESUMED }, policy);
}
