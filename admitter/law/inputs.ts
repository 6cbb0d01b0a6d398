// The inputs of the control law: each second's observation, and the policy from the config.
import type { Config } from "../../contracts/config/config.ts";
import { namedRoutes } from "../../contracts/config/route-names.ts";
import type { RouteTotals } from "../../contracts/messages/filter.ts";
import { sumOf } from "../numbers.ts";

/** The traffic of the last second, summed over all Envoys. */
export interface Traffic {
  /** Each route's counts per second. */
  routes: RouteTotals[];
  /** The brake tokens a second that the forwarded requests took, and that the shed ones asked for. */
  tokens: { forwarded: number; shed: number };
  errorsPerSecond: number;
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

export interface Policy {
  /** Null when the config sets no target for all routes. */
  targetMs: number | null;
  /** The routes that have a target of their own, by name. */
  routeTargetsMs: Map<string, number>;
  /**
   * The routes whose requests cost at least `CHECKOUT_UNITS`. A signal or a latency target may be
   * bound by a resource, such as a database, whose use does not show in a request's normal time.
   * Checkouts usually use it most.
   */
  costlyRoutes: Set<string>;
  mayRelax: boolean;
  engage: "forecast" | "threshold";
  /** The sums of the rooms' `admitPerSecond` settings. `fallback` counts only those that are set. */
  rate: { min: number; start: number; max: number; fallback: number; burst: number };
  requestsPerSecond: number;
  /** No room queues anyone, so the brake alone has to keep the load under the ceiling. */
  hasNoWaitingRoom: boolean;
  /** How long a visit is taken to be, until passes of that age have been seen. */
  assumedVisitSeconds: number;
}

function routeTargets(routes: Config["routes"]): Map<string, number> {
  const targets = [...namedRoutes(routes)].flatMap(([{ latencyP99 }, name]) =>
    latencyP99 === undefined ? [] : [[name, latencyP99] as const],
  );
  return new Map(targets);
}

function checkoutRoutes(routes: Config["routes"]): Set<string> {
  const checkouts = [...namedRoutes(routes)].filter(([route]) => route.class === "checkout");
  return new Set(checkouts.map(([, name]) => name));
}

export function policyFrom({ targets, routes, rooms, limits, filter }: Config): Policy {
  const rates = Object.values(rooms).map((room) => room.admitPerSecond);
  // Rooms with a fixed rate are left out of the lower bounds. Otherwise an idle one's rate would go
  // to the other rooms during an overload.
  const steered = rates.filter(({ min, max }) => min < max);
  const floors = steered.length > 0 ? steered : rates;
  const hasTargets = targets.signals.length > 0 || targets.latencyP99Ms !== null;
  return {
    targetMs: targets.latencyP99Ms,
    routeTargetsMs: routeTargets(routes),
    costlyRoutes: hasTargets ? checkoutRoutes(routes) : new Set(),
    mayRelax: targets.relaxLatency,
    engage: targets.engage,
    rate: {
      min: sumOf(floors, (rate) => rate.min),
      start: sumOf(floors, (rate) => rate.start),
      burst: sumOf(floors, (rate) => rate.burst),
      max: sumOf(rates, (rate) => rate.max),
      fallback: sumOf(floors, (rate) => (rate.isFallbackSet ? rate.fallback : 0)),
    },
    requestsPerSecond: limits.requestsPerSecond,
    hasNoWaitingRoom: !filter.requirePass || rates.length === 0,
    assumedVisitSeconds: targets.visitLengthMs / 1000,
  };
}
