// Builds the response of GET /v1/status. The history and the metrics are derived from it.
import type { AdmitterStatus, EnvoyStatus } from "../../contracts/messages/admitter.ts";
import type { Admitter } from "../admitter.ts";
import { type Envoy, LEASE_MS } from "../fleet/fleet.ts";
import { rounded, roundedOrNull } from "../numbers.ts";
import { latencyStatus, routeStatuses } from "./latency-status.ts";
import { roomStatus } from "./room-status.ts";

function envoyStatus(envoy: Envoy): EnvoyStatus {
  const { report, rates } = envoy;
  const silentMs = performance.now() - envoy.seenAtMs;
  const seenAtMs = Math.round(Date.now() - silentMs);
  return {
    instance: report.instance,
    reporting: silentMs <= LEASE_MS,
    uptimeMs: report.uptimeMs,
    demandPerSecond: rounded(envoy.demand.requests),
    shedPerSecond: rounded(rates.shed.checkout + rates.shed.browse),
    sharePerSecond: rounded(envoy.sharePerSecond),
    lastSeenAt: new Date(seenAtMs).toISOString(),
    clockSkewMs: report.nowMs - seenAtMs,
    configVersion: report.configVersion,
    keyFingerprints: report.keyFingerprints,
  };
}

export function statusOf(admitter: Admitter): AdmitterStatus {
  const { config, version } = admitter.context.loaded();
  const { decision } = admitter;
  const { forwarded, shed } = admitter.fleet.rates(performance.now());
  const fleet = admitter.fleet.all().map(envoyStatus);
  const latency = latencyStatus(
    admitter,
    fleet.some((envoy) => envoy.reporting),
  );
  return {
    now: new Date().toISOString(),
    startedAt: admitter.startedAt.toISOString(),
    configVersion: version,
    configProblems: admitter.context.configRejection()?.split("\n") ?? [],
    mode: config.mode,
    decision: {
      at: admitter.decidedAt.toISOString(),
      admitPerSecond: rounded(decision.admitPerSecond),
      cause: decision.cause,
      signal: decision.signal,
      reason: decision.reason,
      loadUnitsPerSecond: rounded(
        latency.health === "noReports" ? 0 : (admitter.law.loads[0] ?? 0),
      ),
      ceilingUnitsPerSecond: roundedOrNull(decision.ceilingUnits),
      brakeUnitsPerSecond: roundedOrNull(decision.brakeUnits),
    },
    latency,
    routes: routeStatuses(admitter),
    traffic: {
      core: rounded(forwarded.core),
      checkout: rounded(forwarded.checkout),
      browse: rounded(forwarded.browse),
      shed: rounded(shed.checkout + shed.browse),
    },
    signals: admitter.signals.statuses(),
    rooms: admitter.rooms.all().map((room) => roomStatus(room, decision.reason, latency.p99Ms)),
    fleet,
    campaigns: admitter.campaigns.statuses(),
    services: admitter.services.statuses(),
  };
}
