// Divides the request limit and the brake's limit among the Envoys, by demand.
import type { Config } from "../../contracts/config/config.ts";
import type { Share } from "../../contracts/messages/filter.ts";
import { apportion } from "../apportion.ts";
import { clamp, sumOf } from "../numbers.ts";
import { type Envoy, LEASE_MS } from "./fleet.ts";

export interface FleetLimits {
  config: Config;
  brakeUnits: number | null;
  /** Envoys that have not reported since the admitter restarted. Their part is reserved. */
  unreportedEnvoys: number;
}

/** Computes the share of `envoy`, a member of `fleet`, and stores it in `envoy.sharePerSecond`. */
export function grantShare(envoy: Envoy, fleet: readonly Envoy[], fleetLimits: FleetLimits): Share {
  const { config, brakeUnits, unreportedEnvoys } = fleetLimits;
  const reportingFraction = fleet.length / (fleet.length + unreportedEnvoys);
  const limit = config.limits.requestsPerSecond * reportingFraction;
  const position = fleet.indexOf(envoy);
  const fair = apportion(
    limit,
    fleet.map(({ demand }) => demand.requests),
  );

  // Another Envoy learns of a smaller share only at its next report. Until then, what it still uses
  // cannot be given to this one, or the fleet would exceed the limit.
  const inUse = sumOf([...fleet.entries()], ([index, other]) => {
    const wanted = Math.max(fair[index] ?? 0, other.demand.requests);
    return other === envoy ? 0 : Math.min(other.sharePerSecond, wanted);
  });
  envoy.sharePerSecond = clamp(limit - inUse, 0, fair[position] ?? 0);

  const brakeParts = apportion(
    (brakeUnits ?? 0) * reportingFraction,
    fleet.map(({ demand }) => demand.units),
  );
  return {
    requestsPerSecond: envoy.sharePerSecond,
    unitsPerSecond: brakeUnits === null ? null : (brakeParts[position] ?? 0),
    validForMs: LEASE_MS,
    fallbackRequestsPerSecond: limit / fleet.length,
    perPass: config.limits.perPass,
    mode: config.mode,
  };
}
