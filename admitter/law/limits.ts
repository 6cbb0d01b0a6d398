// Each ceiling on load becomes a limit on the rate.
import type { Cause } from "../../contracts/messages/admitter.ts";
import type { RateUnder } from "./forecast.ts";
import type { Policy, SignalReading, Traffic } from "./inputs.ts";
import type { Latency } from "./latency.ts";
import { type Load, units } from "./load.ts";
import * as reasons from "./reasons.ts";
import { findSignalState } from "./signal-ceiling.ts";
import type { LawState } from "./state.ts";

export interface Limit {
  rate: number;
  cause: Cause;
  reason: string;
  signal?: string;
  ceilingUnits?: number;
}

/** The results of the earlier steps for this second. */
export interface Measurements {
  traffic: Traffic;
  signals: SignalReading[];
  load: Load;
  latency: Latency;
  rateUnder: RateUnder;
}

/** Load that is always allowed, so that an idle site can start. A low starting rate shrinks it. */
const BASE_ALLOWANCE = { maxUnits: 100, unitsPerStartRate: 10 };
/** The law plans for this fraction of `limits.requestsPerSecond`, leaving room for bursts. */
const REQUEST_LIMIT_USE = 0.95;

function kneeLimit({ knee }: LawState, { latency, rateUnder }: Measurements): Limit[] {
  if (knee.units === null) return [];
  const reason = reasons.kneeReason(latency, knee.hitUnits);
  return [{ rate: rateUnder(knee.units), cause: "latency", reason, ceilingUnits: knee.units }];
}

/** A signal with no value is never read as idle. Its last ceiling stays, or else the rate. */
function signalLimits(
  state: LawState,
  { signals, rateUnder }: Measurements,
  policy: Policy,
): Limit[] {
  return signals.flatMap((signal): Limit[] => {
    const isLost = signal.value === null;
    const cause = isLost ? "signalLost" : "signal";
    const named = { cause, reason: reasons.signalReason(signal), signal: signal.name } as const;
    const ceilingUnits = findSignalState(state.signals, signal)?.ceilingUnits;
    if (typeof ceilingUnits === "number") {
      return [{ ...named, rate: rateUnder(ceilingUnits, "soft"), ceilingUnits }];
    }
    const held = Math.max(state.rate ?? policy.rate.start, policy.rate.fallback);
    return isLost ? [{ ...named, rate: held }] : [];
  });
}

/** Keeps the load under `limits.requestsPerSecond`, since the filter would shed any more. */
function requestLimit({ traffic, load, rateUnder }: Measurements, policy: Policy): Limit {
  const requests = traffic.forwarded.checkout + traffic.forwarded.browse;
  const unitsPerRequest = requests > 0 ? units(traffic.forwarded) / requests : 1;
  const ceilingUnits = load.core + REQUEST_LIMIT_USE * policy.requestsPerSecond * unitsPerRequest;
  const reason = reasons.requestLimitReason(policy.requestsPerSecond);
  return { rate: rateUnder(ceilingUnits - load.shed), cause: "requestLimit", reason, ceilingUnits };
}

/**
 * Limits how fast the load grows: it may nearly triple at idle latency, and not grow at the
 * setpoint. The limit falls steeply at the first rise of latency, as a sharp knee gives no other
 * warning.
 */
function slowStart({ load, latency, rateUnder }: Measurements, policy: Policy): Limit {
  const growth = 0.3 * latency.headroom + 1.4 * latency.headroom ** 8;
  const baseAllowance = Math.min(
    BASE_ALLOWANCE.maxUnits,
    BASE_ALLOWANCE.unitsPerStartRate * policy.rate.start,
  );
  const ceilingUnits = baseAllowance + load.recent * (1 + growth);
  const rate = Math.max(policy.rate.start, rateUnder(ceilingUnits));
  return { rate, cause: "slowStart", reason: reasons.slowStartReason(latency), ceilingUnits };
}

export function limitsOnRate(state: LawState, measurements: Measurements, policy: Policy): Limit[] {
  return [
    ...signalLimits(state, measurements, policy),
    ...kneeLimit(state, measurements),
    requestLimit(measurements, policy),
    slowStart(measurements, policy),
  ];
}
