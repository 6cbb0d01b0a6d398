// The admitter lists a silent Envoy for five minutes, and a restarted Envoy has a new name.
import type { AdmitterStatus, EnvoyStatus } from "../../contracts/messages/admitter.ts";
import type { Fault } from "./checks.ts";

/** A rolling update may start an Envoy this long before it stops the one that it replaces. */
const OVERLAP_MS = 60_000;

const lastSeenMs = (envoy: EnvoyStatus): number => Date.parse(envoy.lastSeenAt);
const startedMs = (envoy: EnvoyStatus): number => lastSeenMs(envoy) - envoy.uptimeMs;

/** The silent Envoys for each of which another started, at about its last report or later. */
function replacedEnvoys(fleet: EnvoyStatus[]): EnvoyStatus[] {
  const successors = fleet.toSorted((a, b) => startedMs(a) - startedMs(b));
  const silent = fleet.filter((envoy) => !envoy.reporting);
  const replaced: EnvoyStatus[] = [];
  for (const envoy of silent.toSorted((a, b) => lastSeenMs(a) - lastSeenMs(b))) {
    const earliestMs = Math.max(startedMs(envoy), lastSeenMs(envoy) - OVERLAP_MS);
    const index = successors.findIndex((other) => startedMs(other) > earliestMs);
    if (index === -1) continue;
    successors.splice(index, 1);
    replaced.push(envoy);
  }
  return replaced;
}

export function checkFleet({ fleet }: AdmitterStatus): Fault[] {
  const fix =
    "Unless it was stopped on purpose, check that Envoy can reach admitter.url and has the " +
    "admitter's SURGEGATE_CONTROL_KEY. Meanwhile it keeps to its fallback rate.";
  if (fleet.length === 0) return [{ problem: "no Envoy has reported", fix }];
  const replaced = replacedEnvoys(fleet);
  return fleet
    .filter((envoy) => !envoy.reporting && !replaced.includes(envoy))
    .map(({ instance, lastSeenAt }) => ({
      problem: `Envoy ${instance} stopped reporting at ${lastSeenAt}`,
      fix,
    }));
}

export function restartsNote({ fleet }: AdmitterStatus): string | undefined {
  const names = replacedEnvoys(fleet).map(({ instance }) => instance);
  if (names.length === 0) return undefined;
  return `Newer Envoys have replaced ${names.join(", ")}. Unless you restarted them, look for a crash in Envoy's log.`;
}
