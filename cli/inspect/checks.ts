// The checks of `surgegate doctor` that are pure functions of what it has read.
import { webhookSecretName } from "../../contracts/config/alerts.ts";
import type { AdmitterStatus } from "../../contracts/messages/admitter.ts";
import { BLOCKED_BY_CLOUDFLARE } from "../../service/http/outgoing.ts";
import type { ReadResult, ServiceState, InstallationState } from "./read-state.ts";
import { partVersions } from "./versions.ts";

export interface Fault {
  problem: string;
  fix: string;
}

export const ALLOW_IN_CLOUDFLARE =
  "Add a WAF rule that lets the admitter and this machine reach /.surgegate/ " +
  "(docs/reference/worker.md#security-rules).";

/** A pass can expire within seconds, so the clocks that issue and check it must agree closely. */
const MAX_SKEW_MS = 2000;

export function checkServices({ services, admitter }: InstallationState): Fault[] {
  const faults = services.flatMap(({ name, value, failure }: ServiceState): Fault[] => {
    if (value === undefined) {
      return [
        { problem: failure, fix: `Start "surgegate serve ${name}", or correct ${name}.url.` },
      ];
    }
    const failed = Object.keys(value.checks).filter((check) => !value.checks[check]);
    return failed.map((check) => ({
      problem: `the ${name}'s check "${check}" fails`,
      fix:
        check === "restore"
          ? 'The books were restored. Run "surgegate gap", and account for what it holds.'
          : `The ${name}'s log has the cause. Once that is fixed, the service recovers by itself.`,
    }));
  });
  if (admitter?.failure === undefined || faults.some((it) => it.problem === admitter.failure)) {
    return faults;
  }
  return [...faults, { problem: admitter.failure, fix: "Use a token with the viewer role." }];
}

export function checkVersions(state: InstallationState): Fault[] {
  return partVersions(state).flatMap(({ tier, inForce, action }) =>
    inForce === null || action === null
      ? []
      : [{ problem: `${tier} does not follow this config`, fix: `${action}.` }],
  );
}

/** The Worker of a room, or an Envoy, as the admitter last heard from it. */
interface Peer {
  name: string;
  keyFingerprints: string[];
  clockSkewMs: number;
}

function workersAndEnvoys({ rooms, fleet }: AdmitterStatus): Peer[] {
  return [
    ...rooms.flatMap(({ name, worker }) =>
      worker ? [{ ...worker, name: `the Worker (${name})` }] : [],
    ),
    ...fleet.filter((it) => it.reporting).map((it) => ({ ...it, name: `Envoy ${it.instance}` })),
  ];
}

export function checkKeys(status: AdmitterStatus): Fault[] {
  const peers = workersAndEnvoys(status);
  // The Worker signs new passes with the first of its keys.
  const signingKeys = status.rooms.flatMap(
    ({ worker }) => worker?.keyFingerprints.slice(0, 1) ?? [],
  );
  const allKeys = new Set(peers.flatMap((peer) => peer.keyFingerprints));
  const fix =
    "Give the Worker and every Envoy the same SURGEGATE_PASS_KEYS (docs/guides/secrets.md).";
  return peers.flatMap(({ name, keyFingerprints }) => {
    if (keyFingerprints.length === 0 && status.rooms.length > 0) {
      return [{ problem: `${name} has no pass key, so its gated routes are closed`, fix }];
    }
    const lacking = [...allKeys.difference(new Set(keyFingerprints))];
    if (lacking.length === 0) return [];
    const refusesAll = lacking.some((key) => signingKeys.includes(key));
    const effect = refusesAll ? "it refuses every new pass" : "a rotation is unfinished";
    return [{ problem: `${name} lacks the pass key ${lacking.join(", ")}, so ${effect}`, fix }];
  });
}

export function checkClocks({ services, admitter }: InstallationState): Fault[] {
  const clocks = [
    ...services.map(({ name, value }) => ({
      name: `the ${name}`,
      clockSkewMs: value?.clockSkewMs ?? 0,
      against: "this machine's",
    })),
    ...(admitter?.value ? workersAndEnvoys(admitter.value) : []).map((peer) => ({
      ...peer,
      against: "the admitter's",
    })),
  ];
  return clocks
    .filter(({ clockSkewMs }) => Math.abs(clockSkewMs) > MAX_SKEW_MS)
    .map(({ name, clockSkewMs, against }) => ({
      problem: `the clock of ${name} is ${(clockSkewMs / 1000).toFixed(1)} s off ${against}`,
      fix: "Run NTP on both hosts.",
    }));
}

export function checkRooms({ rooms }: AdmitterStatus): Fault[] {
  const fix = "Check edge.url, that the Worker is deployed, and its SURGEGATE_CONTROL_KEY.";
  return rooms.flatMap(({ name, problem }) => {
    if (problem === null) return [];
    const isBlocked = problem.includes(BLOCKED_BY_CLOUDFLARE);
    return [{ problem: `room ${name}: ${problem}`, fix: isBlocked ? ALLOW_IN_CLOUDFLARE : fix }];
  });
}

export function checkSignals({ signals }: AdmitterStatus): Fault[] {
  const fix =
    "Run its query in Prometheus: it must give one fresh series. Until then the rate cannot rise.";
  return signals
    .filter(({ health }) => health !== "ok")
    .map(({ name, problem }) => ({ problem: `signal ${name}: ${problem ?? "no data yet"}`, fix }));
}

export function checkWebhooks({ webhooks = [] }: AdmitterStatus): Fault[] {
  return webhooks.flatMap(({ name, problem }) => {
    const fix = `Check the receiver, and the admitter's ${webhookSecretName(name)} (docs/guides/alerts.md).`;
    return problem === null ? [] : [{ problem: `webhook ${name}: ${problem}`, fix }];
  });
}

export function checkMigrations({
  value,
  failure,
}: ReadResult<{ pending: string[]; unknown: string[] }>): Fault[] {
  if (value === undefined) return [{ problem: failure, fix: "Correct database.url, or --data." }];
  if (value.unknown.length > 0) {
    const problem = `a newer Surgegate has migrated the database (${value.unknown.join(", ")})`;
    return [{ problem, fix: "Upgrade this one." }];
  }
  const problem = `the database lacks the migrations ${value.pending.join(", ")}`;
  const fix = "Start this version's ledger, which applies them.";
  return value.pending.length > 0 ? [{ problem, fix }] : [];
}
