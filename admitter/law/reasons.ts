// The reasons shown to operators. docs/guides/tuning.md lists them, with what to do about each.
import { rounded } from "../numbers.ts";
import type { SignalReading } from "./inputs.ts";
import type { Latency } from "./latency.ts";

const ms = (value: number): string => `${Math.round(value)} ms`;
const percent = (ratio: number): string => `${Math.round(ratio * 100)}%`;

export function overloadReason({ failing, p99NowMs, targetMs }: Latency): string {
  if (p99NowMs !== null && p99NowMs > targetMs) {
    return `P99 latency is ${ms(p99NowMs)}, over ${ms(targetMs)}`;
  }
  return `${percent(failing)} of requests fail or hang at the backend`;
}

export function brakeReason(shedShare: number): string {
  return `recovering from high latency: ${percent(shedShare)} of gated load is still shed`;
}

export function kneeReason(
  { healthyP99Ms, headroom, targetMs }: Latency,
  hitUnits: number,
): string {
  if (healthyP99Ms !== null && headroom === 0) {
    const relation = healthyP99Ms > targetMs ? "over" : "close to";
    return `P99 latency is ${ms(healthyP99Ms)}, ${relation} ${ms(targetMs)}`;
  }
  return `P99 latency neared or passed ${ms(targetMs)} at a load of ${rounded(hitUnits)} units/s`;
}

export function signalReason({ name, value, limit, unit }: SignalReading): string {
  if (value === null) return `${name} has no usable answer, so load may not grow`;
  const show = (figure: number): string =>
    unit === "ratio" ? percent(figure) : String(rounded(figure));
  const now = `${name} is ${show(value)}`;
  if (show(value) === show(limit)) return `${now}, at its limit`;
  if (value > limit) return `${now}, over ${show(limit)}`;
  return `${now}, and a higher rate would take it over ${show(limit)}`;
}

export function requestLimitReason(requestsPerSecond: number): string {
  return `a higher rate would pass limits.requestsPerSecond (${requestsPerSecond})`;
}

export function slowStartReason({ healthyP99Ms, targetMs }: Latency): string {
  const growing = "the rate grows with the load that the backend has shown it can take";
  if (healthyP99Ms === null) return `little traffic yet; ${growing}`;
  return `P99 latency is ${ms(healthyP99Ms)}, under ${ms(targetMs)}; ${growing}`;
}

export function noReportsReason(seconds: number): string {
  return `no Envoy has reported for ${seconds} s, so the rate is held back`;
}

export function relaxedNote(configuredMs: number, targetMs: number): string {
  return (
    `the latency target is relaxed from ${ms(configuredMs)} to ${ms(targetMs)}, ` +
    `because the idle backend's P99 is ${ms(targetMs / 2)}`
  );
}

export const NEVER_REPORTED = "no Envoy has reported yet, so the starting rate holds";
export const RESUMED = "the admitter has just started, so its saved rate and brake hold";
export const NOT_ENGAGED = "no target is breached, and engage is set to threshold";
export const AT_ROOM_MAX = "every target is met, and the rate is at admitPerSecond.max";

export const EDGE_WAS_DOWN =
  "the rooms have not been answering, so the backend only looks idle; holding the rate";
