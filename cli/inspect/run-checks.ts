// Reads an installation, and runs every check of `surgegate doctor` that applies to it.
import { migrationState, redisInfo, redisRights } from "../../budget/ledger/index.ts";
import { type Installation, isOnThisMachine } from "../installation.ts";
import { checkBackend } from "./backend.ts";
import * as checks from "./checks.ts";
import { checkFleet, restartsNote } from "./fleet.ts";
import { checkForwarding } from "./forwarding.ts";
import { checkGate, hasGate } from "./gate.ts";
import { checkInviteKeys } from "./invite-keys.ts";
import { checkOffSwitch, localAdminUrls } from "./off-switch.ts";
import { readState, tryRead } from "./read-state.ts";
import { checkRedisRights } from "./redis-rights.ts";
import { checkRedis, durabilityAdvice } from "./redis-settings.ts";

export interface EnvoyAddresses {
  /** The URLs of Envoy's listeners. */
  envoy?: string[];
  /** The URLs of Envoy's admin interfaces. */
  envoyAdmin?: string[];
}

/** Each part is keyed by the name of a check. */
export interface CheckResults {
  checks: Record<string, checks.Fault[]>;
  /** Why a check that applies could not be made. */
  skipped: Record<string, string>;
  /** Advice on something that endangers no promise. */
  notes: Record<string, string>;
}

/** Parts that the config lacks are not checked. */
export async function runChecks(
  installation: Installation,
  addresses: EnvoyAddresses,
): Promise<CheckResults> {
  const { loaded, secrets, dataDir } = installation;
  const { config } = loaded;
  const { envoy, envoyAdmin = localAdminUrls(config) } = addresses;
  const skipped: CheckResults["skipped"] = {};
  const notes: CheckResults["notes"] = {};
  const state = await readState(installation);
  const faults: Record<string, checks.Fault[]> = {
    services: checks.checkServices(state),
    config: checks.checkVersions(state),
    clocks: checks.checkClocks(state),
  };

  const admitterStatus = state.admitter?.value;
  if (admitterStatus !== undefined) {
    faults.keys = checks.checkKeys(admitterStatus);
    faults.invites = await checkInviteKeys(admitterStatus, config, secrets);
    faults.rooms = checks.checkRooms(admitterStatus);
    faults.envoys = checkFleet(admitterStatus);
    const restarts = restartsNote(admitterStatus);
    if (restarts !== undefined) notes.envoys = restarts;
    faults.signals = checks.checkSignals(admitterStatus);
    if (config.alerts !== undefined) faults.webhooks = checks.checkWebhooks(admitterStatus);
  }
  if (config.edge.url !== undefined) faults.forwarding = await checkForwarding(config.edge.url);
  if (config.backend !== undefined && isOnThisMachine(config.edge.origin)) {
    faults.backend = await checkBackend(config.backend);
  }
  if (hasGate(config)) {
    const gate = await checkGate(config, envoy);
    if (gate.skipped === undefined) faults.gate = gate.faults;
    else skipped.gate = gate.skipped;
  }
  if (envoyAdmin.length > 0) {
    faults["off-switch"] = (await Promise.all(envoyAdmin.map(checkOffSwitch))).flat();
  } else {
    skipped["off-switch"] =
      "Envoy is not on this machine. Name its admin interface with --envoy-admin.";
  }
  if (config.redis !== undefined) {
    const stores = { config, secrets, dataDir };
    const info = await tryRead(redisInfo(stores));
    faults.redis = checkRedis(info);
    const advice = info.value && durabilityAdvice(info.value);
    if (advice !== undefined) notes.redis = advice;
    faults.acl = checkRedisRights(await tryRead(redisRights(stores)));
    faults.migrations = checks.checkMigrations(await tryRead(migrationState(stores)));
  }
  return { checks: faults, skipped, notes };
}
