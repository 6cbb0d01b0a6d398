// Tracks the Envoys and their traffic from their reports. Callers pass in a monotonic time.
import type { FilterReport, FilterTotals, RouteTotals } from "../../contracts/messages/filter.ts";
import type { Traffic } from "../law/inputs.ts";
import { addRoutes, asOneRoute, routeRates } from "./route-totals.ts";
import { addTotals, brakeTokens, NO_TOTALS, scaleTotals, totalsSince } from "./totals.ts";

/** How long a share is valid. An Envoy that is silent for longer has left the fleet. */
export const LEASE_MS = 5000;
const LISTED_AFTER_SILENCE_MS = 5 * 60_000;
export const MAX_ENVOYS = 2000;
/** Rates over a shorter span are too noisy, so such a report is counted with the next one. */
const MIN_SPAN_MS = 500;

export interface Envoy {
  report: FilterReport;
  seenAtMs: number;
  /** The totals that have been counted, and the uptime that they were taken at. */
  counted: Pick<FilterReport, "totals" | "routes" | "uptimeMs">;
  /** Its counts per second between its last two reports. */
  rates: FilterTotals;
  routeRates: RouteTotals[];
  /** The gated requests and brake tokens per second that it receives, shed or not, smoothed. */
  demand: { requests: number; units: number };
  sharePerSecond: number;
}

/** Demand rises at once, so that a surge gets its share quickly, and falls gradually. */
function smoothed(before: number, now: number): number {
  return now > before ? now : (before + now) / 2;
}

export class Fleet {
  readonly #envoys = new Map<string, Envoy>();
  /** The counts reported since the last `takeTraffic`, or null if there has been no report. */
  #sinceLastTick: FilterTotals | null = null;
  /** The counts of all Envoys since the admitter started. */
  totals = NO_TOTALS;

  /** Records a report, which may be late or repeated. Returns null if there are too many Envoys. */
  record(report: FilterReport, nowMs: number): Envoy | null {
    const envoy = this.#envoys.get(report.instance) ?? this.#register(report, nowMs);
    if (envoy === null) return null;
    envoy.seenAtMs = nowMs;
    const spanMs = report.uptimeMs - envoy.counted.uptimeMs;
    if (spanMs < MIN_SPAN_MS) return envoy;

    const added = totalsSince(report.totals, envoy.counted.totals);
    envoy.rates = scaleTotals(added, 1000 / spanMs);
    envoy.routeRates = report.routes
      ? routeRates(report.routes, envoy.counted, spanMs)
      : [asOneRoute(envoy.rates)];
    const { forwarded, shed } = envoy.rates;
    const requests = forwarded.checkout + forwarded.browse + shed.checkout + shed.browse;
    envoy.demand = {
      requests: smoothed(envoy.demand.requests, requests),
      units: smoothed(envoy.demand.units, brakeTokens(forwarded) + brakeTokens(shed)),
    };
    envoy.report = report;
    envoy.counted = report;
    this.totals = addTotals(this.totals, added);
    // Samples from a long gap describe the past, so the control law must not see them as current.
    if (spanMs > LEASE_MS) envoy.routeRates = [];
    else this.#sinceLastTick = addTotals(this.#sinceLastTick ?? NO_TOTALS, added);
    return envoy;
  }

  #register(report: FilterReport, nowMs: number): Envoy | null {
    if (this.#envoys.size >= MAX_ENVOYS) this.#forgetSilentFor(LEASE_MS, nowMs);
    if (this.#envoys.size >= MAX_ENVOYS) return null;
    const justStarted = report.uptimeMs <= LEASE_MS;
    const envoy = {
      report,
      seenAtMs: nowMs,
      counted: justStarted ? { totals: NO_TOTALS, uptimeMs: 0 } : report,
      rates: NO_TOTALS,
      routeRates: [],
      demand: { requests: 0, units: 0 },
      sharePerSecond: 0,
    };
    this.#envoys.set(report.instance, envoy);
    return envoy;
  }

  #forgetSilentFor(silentMs: number, nowMs: number): void {
    for (const [instance, envoy] of this.#envoys) {
      if (nowMs - envoy.seenAtMs > silentMs) this.#envoys.delete(instance);
    }
  }

  /** Includes the Envoys that stopped reporting in the last five minutes. */
  all(): Envoy[] {
    return [...this.#envoys.values()];
  }

  reporting(nowMs: number): Envoy[] {
    return this.all().filter((envoy) => nowMs - envoy.seenAtMs <= LEASE_MS);
  }

  /** Sums the Envoys' rates. One whose latest report was lost is assumed to continue as before. */
  rates(nowMs: number): FilterTotals {
    return this.reporting(nowMs).reduce((all, envoy) => addTotals(all, envoy.rates), NO_TOTALS);
  }

  /** The traffic since the last call, or null if nothing has been reported.
   * `latency` holds each answer exactly once, for display. */
  takeTraffic(nowMs: number): (Traffic & { latency: number[] }) | null {
    this.#forgetSilentFor(LISTED_AFTER_SILENCE_MS, nowMs);
    const sinceLastTick = this.#sinceLastTick;
    this.#sinceLastTick = null;
    if (sinceLastTick === null) return null;
    const { forwarded, shed, overloadErrors } = this.rates(nowMs);
    return {
      routes: addRoutes(
        [],
        this.reporting(nowMs).flatMap((envoy) => envoy.routeRates),
      ),
      tokens: { forwarded: brakeTokens(forwarded), shed: brakeTokens(shed) },
      errorsPerSecond: overloadErrors,
      latency: sinceLastTick.latency,
    };
  }
}
