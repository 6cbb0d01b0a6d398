// Reads an installation, and runs every check of `surgegate doctor` that applies to it.
import { migrationState, redisInfo, redisRights } from "../../budget/ledger/index.ts";
import type { Installation } from "../installation.ts";
import * as checks from "./checks.ts";
import { checkForwarding } from "./forwarding.ts";
import { checkInviteKeys } from "./invite-keys.ts";
import { checkOffSwitch, localAdminUrls } from "./off-switch.ts";
import { readState, tryRead } from "./read-state.ts";
import { checkRedisRights } from "./redis-rights.ts";

/** The faults that each check found, by its name. Parts that the config lacks are not checked. */
export async function runChecks(
  installation: Installation,
  envoyAdminUrls: string[] = localAdminUrls(installation.loaded.config),
): Promise<Record<string, checks.Fault[]>> {
  const { loaded, secrets, dataDir } = installation;
  const { config } = loaded;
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
    faults.envoys = checks.checkFleet(admitterStatus);
    faults.signals = checks.checkSignals(admitterStatus);
    if (config.alerts !== undefined) faults.webhooks = checks.checkWebhooks(admitterStatus);
  }
  if (config.edge.url !== undefined) faults.forwarding = await checkForwarding(config.edge.url);
  if (envoyAdminUrls.length > 0) {
    faults["off-switch"] = (await Promise.all(envoyAdminUrls.map(checkOffSwitch))).flat();
  }
  if (config.redis !== undefined) {
    const stores = { config, secrets, dataDir };
    faults.redis = checks.checkRedis(await tryRead(redisInfo(stores)));
    faults.acl = checkRedisRights(await tryRead(redisRights(stores)));
    faults.migrations = checks.checkMigrations(await tryRead(migrationState(stores)));
  }
  return faults;
}
