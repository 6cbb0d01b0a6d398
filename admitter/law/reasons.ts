// The reasons shown to operators. docs/guides/tuning.md lists them, with what to do about each.
import { rounded } from "../numbers.ts";
import type { SignalReading } from "./inputs.ts";

const ms = (value: number): string => `${Math.round(value)} ms`;
const percent = (ratio: number): string => `${Math.round(ratio * 100)}%`;

export function targetReason(route: string | null, p99Ms: number, targetMs: number): string {
  const subject = route === null ? "P99 latency" : `P99 latency of ${route}`;
  return `${subject} is ${ms(p99Ms)}, ${p99Ms > targetMs ? "over" : "under"} ${ms(targetMs)}`;
}

export function stretchReason(stretch: number): string {
  return `requests take ${Math.max(1, stretch).toFixed(1)} times their normal time`;
}

export function queueingReason(delayMs: number): string {
  return `requests are queueing at the backend, and take ${ms(delayMs)} longer than normal`;
}

export function failingReason(share: number): string {
  return `${percent(share)} of requests fail or hang at the backend`;
}

export function brakeReason(shedShare: number): string {
  return `recovering from high latency: ${percent(shedShare)} of gated load is still shed`;
}

export function ceilingReason(latency: string, units: number): string {
  return `${latency}, and the backend slows down past a load of ${rounded(units)} units/s`;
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

export function slowStartReason(latency: string): string {
  return `${latency}; the rate grows with the load that the backend has shown it can take`;
}

export function noReportsReason(seconds: number): string {
  return `no Envoy has reported for ${seconds} s, so the rate is held back`;
}

export function relaxedNote(route: string | null, configuredMs: number, targetMs: number): string {
  return (
    `the latency target${route === null ? "" : ` of ${route}`} is relaxed from ${ms(configuredMs)} to ${ms(targetMs)}, ` +
    `because the idle backend's P99 is ${ms(targetMs / 2)}`
  );
}

export const LITTLE_TRAFFIC = "little traffic yet";
export const NEVER_REPORTED = "no Envoy has reported yet, so the starting rate holds";
export const RESUMED = "the admitter has just started, so its saved rate and brake hold";
export const NOT_ENGAGED = "no target is breached, and engage is set to threshold";
export const AT_ROOM_MAX = "every target is met, and the rate is at admitPerSecond.max";

export const EDGE_WAS_DOWN =
  "the rooms are not answering, so the backend only looks idle; holding the rate";
