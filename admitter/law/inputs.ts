// The inputs of the control law: each second's observation, and the policy from the config.
import type { Config } from "../../contracts/config/config.ts";
import { sumOf } from "../numbers.ts";

/** The last second's traffic, summed over all Envoys. load.ts defines the units of load. */
export interface Traffic {
  /** Requests a second that were sent to the backend. */
  forwarded: { core: number; checkout: number; browse: number };
  /** Requests a second that were refused. */
  shed: { checkout: number; browse: number };
  /** Units a second asked for, by the age of the pass. */
  unitsByPassAge: number[];
  /** These three are counts, not rates: each request is in exactly one second's counts. */
  started: number;
  overloadErrors: number;
  latency: number[];
}

export interface SignalReading {
  name: string;
  query: string;
  limit: number;
  unit: "ratio" | "number";
  /** How far back the query looks. It is null for a query of an instant value. */
  windowSeconds: number | null;
  /** Null when there is no usable answer. */
  value: number | null;
}

export interface Observation {
  /** Null when no Envoy has reported since the last second. */
  traffic: Traffic | null;
  signals: SignalReading[];
  /** These three are summed over all rooms. */
  issuedPerSecond: number;
  arrivalsPerSecond: number;
  waiting: number;
  /** Every room has stopped answering, so visitors may be unable to reach the backend. */
  isEdgeDown?: boolean;
}

/** The law's time constants, in seconds. */
export interface Timing {
  visit: number;
  /** How far ahead load is forecast. */
  horizons: number[];
  /** How long latency samples and the load per pass are remembered. */
  memory: number;
  /** A load or a latency counts as sustained after this long. */
  settle: number;
  /** How late a signal is, and how far back it looks if its query does not say. */
  signalLag: number;
  signalWindow: number;
}

export interface Policy {
  targetMs: number;
  mayRelax: boolean;
  engage: "forecast" | "threshold";
  /** The sums of the rooms' `admitPerSecond` settings. */
  rate: { min: number; start: number; max: number; fallback: number };
  requestsPerSecond: number;
  /** No room queues anyone, so the brake alone has to keep the load under the ceiling. */
  hasNoWaitingRoom: boolean;
  timing: Timing;
}

/** The times scale with the visit. Each has a minimum, because reports come once a second. */
function timingFor(visit: number): Timing {
  const part = (fraction: number, floor: number): number =>
    Math.max(floor, Math.round(visit * fraction));
  return {
    visit,
    horizons: [part(1 / 12, 3), part(1 / 4, 4), part(1 / 2, 6), part(1, 6)],
    memory: part(1 / 4, 6),
    settle: part(1 / 12, 3),
    // Prometheus's delay does not grow with the visit, so these two have a maximum.
    signalLag: Math.min(5, part(1 / 24, 0)),
    signalWindow: Math.min(15, part(1 / 8, 3)),
  };
}

export function policyFrom({ targets, rooms, limits, filter }: Config): Policy {
  const rates = Object.values(rooms).map((room) => room.admitPerSecond);
  // Rooms with a fixed rate are left out of the lower bounds. Otherwise an idle one's rate would go
  // to the other rooms during an overload.
  const steered = rates.filter(({ min, max }) => min < max);
  const floors = steered.length > 0 ? steered : rates;
  return {
    targetMs: targets.latencyP99Ms,
    mayRelax: targets.relaxLatency,
    engage: targets.engage,
    rate: {
      min: sumOf(floors, (rate) => rate.min),
      start: sumOf(floors, (rate) => rate.start),
      max: sumOf(rates, (rate) => rate.max),
      fallback: sumOf(floors, (rate) => rate.fallback),
    },
    requestsPerSecond: limits.requestsPerSecond,
    hasNoWaitingRoom: !filter.requirePass || rates.length === 0,
    timing: timingFor(targets.visitLengthMs / 1000),
  };
}
