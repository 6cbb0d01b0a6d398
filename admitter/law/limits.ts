// Each ceiling on load becomes a limit on the rate.
import type { Cause } from "../../contracts/messages/admitter.ts";
import { mean } from "../numbers.ts";
import { estimatedUnits } from "./ceiling.ts";
import {
  GROWTH,
  GROWTH_WITH_SIGNAL,
  LIGHT_REQUESTS,
  LIMIT_USE,
  MIN_WINDOW_SECONDS,
  SAFE_UTILISATION,
} from "./constants.ts";
import type { Policy, SignalReading } from "./inputs.ts";
import type { Measurements } from "./learn.ts";
import * as reasons from "./reasons.ts";
import { unitMs } from "./routes.ts";
import { findSignalState, signalCeiling } from "./signal-ceiling.ts";
import type { LawState } from "./state.ts";

export interface Limit {
  rate: number;
  cause: Cause;
  reason: string;
  signal?: string;
  ceilingUnits?: number;
}

function latencyLimit({ ceiling }: LawState, { pressure, rateUnder }: Measurements): Limit[] {
  if (ceiling.units === null) return [];
  const { description, isOverTarget } = pressure;
  const reason = isOverTarget ? description : reasons.ceilingReason(description, ceiling.units);
  return [
    { rate: rateUnder(ceiling.units), cause: "latency", reason, ceilingUnits: ceiling.units },
  ];
}

/** A signal with no value is never read as idle. Its last ceiling stays, or else the rate. */
function signalLimit(
  state: LawState,
  signal: SignalReading,
  { rateUnder }: Measurements,
  policy: Policy,
): Limit {
  const cause = signal.value === null ? "signalLost" : "signal";
  const named = { cause, reason: reasons.signalReason(signal), signal: signal.name } as const;
  const learned = findSignalState(state.signals, signal);
  if (learned === undefined) {
    return { ...named, rate: Math.max(state.rate ?? policy.rate.start, policy.rate.fallback) };
  }
  const ceilingUnits = signalCeiling(learned, signal.limit);
  // Other jobs may explain all of a quiet site's signal, which must not keep its first visitors out.
  const isQuiet = learned.value < LIMIT_USE * signal.limit && learned.units < LIGHT_REQUESTS;
  const rate = Math.max(rateUnder(ceilingUnits), isQuiet ? policy.rate.start : -Infinity);
  return { ...named, rate, ceilingUnits };
}

/** Keeps the load under `limits.requestsPerSecond`, since the filter would shed any more. */
function requestLimit({ load, rateUnder }: Measurements, policy: Policy): Limit {
  const unitsPerRequest = load.gatedRequests > 0 ? load.gated / load.gatedRequests : 1;
  const gatedUnits = LIMIT_USE * policy.requestsPerSecond * unitsPerRequest;
  const ceilingUnits = load.units - load.gated + gatedUnits;
  const reason = reasons.requestLimitReason(policy.requestsPerSecond);
  return { rate: rateUnder(ceilingUnits - load.shed), cause: "requestLimit", reason, ceilingUnits };
}

/** Limits how far the load may grow beyond what the backend has served. */
function slowStart(state: LawState, { pressure, rateUnder }: Measurements, policy: Policy): Limit {
  const safeUnits = (SAFE_UTILISATION * 1000) / (unitMs(state.routes) ?? Infinity);
  const recentUnits = mean(state.loads.slice(0, MIN_WINDOW_SECONDS));
  // A signal gives its own ceiling long before the backend is full, so the load may grow faster.
  const growth = state.signals.length > 0 ? GROWTH_WITH_SIGNAL : GROWTH;
  const grownUnits = Math.max(growth * recentUnits + safeUnits, state.peakUnits);
  const ceilingUnits = Math.min(
    grownUnits,
    estimatedUnits(state.ceiling, Math.min(1, pressure.value)),
  );
  const lowestRate = state.ceiling.units === null ? policy.rate.start : 0;
  const rate = Math.max(lowestRate, rateUnder(ceilingUnits));
  const reason = reasons.slowStartReason(pressure.description);
  return { rate, cause: "slowStart", reason, ceilingUnits };
}

export function limitsOnRate(
  state: LawState,
  signals: SignalReading[],
  measurements: Measurements,
  policy: Policy,
): Limit[] {
  return [
    ...signals.map((signal) => signalLimit(state, signal, measurements, policy)),
    ...latencyLimit(state, measurements),
    requestLimit(measurements, policy),
    slowStart(state, measurements, policy),
  ];
}
