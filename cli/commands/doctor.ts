import type { Command } from "commander";
import * as checks from "../inspect/checks.ts";
import {
  type Installation,
  installationCommand,
  type InstallationOptions,
  openInstallation,
} from "../installation.ts";
import { print } from "../program.ts";

interface DoctorOptions extends InstallationOptions {
  envoyAdmin?: string[];
}

const OFF_SWITCH_NOT_CHECKED =
  "skip  off-switch: Envoy is not on this machine. Name its admin interface with --envoy-admin.";

/** The faults that each check found. A check of a part that the config lacks is left out. */
async function examine(
  installation: Installation,
  options: DoctorOptions,
): Promise<Record<string, checks.Fault[]>> {
  const { attempt, survey } = await import("../inspect/survey.ts");
  const { migrationState, redisInfo, redisRights } = await import("../../budget/ledger/index.ts");
  const { checkRedisRights } = await import("../inspect/redis-rights.ts");
  const { checkForwarding } = await import("../inspect/forwarding.ts");
  const { checkOffSwitch, localAdminUrls } = await import("../inspect/off-switch.ts");
  const { loaded, secrets, dataDir } = installation;
  const edgeUrl = loaded.config.edge.url;
  const adminUrls = options.envoyAdmin ?? localAdminUrls(loaded.config);
  const stores = { config: loaded.config, secrets, dataDir };
  const found = await survey(installation);
  const status = found.admitter?.value;
  return {
    services: checks.checkServices(found),
    config: checks.checkVersions(found),
    clocks: checks.checkClocks(found),
    ...(status && {
      keys: checks.checkKeys(status),
      rooms: checks.checkRooms(status),
      envoys: checks.checkFleet(status),
      signals: checks.checkSignals(status),
    }),
    ...(edgeUrl !== undefined && { forwarding: await checkForwarding(edgeUrl) }),
    ...(adminUrls.length > 0 && {
      "off-switch": (await Promise.all(adminUrls.map(checkOffSwitch))).flat(),
    }),
    ...(loaded.config.redis && {
      redis: checks.checkRedis(await attempt(redisInfo(stores))),
      acl: checkRedisRights(await attempt(redisRights(stores))),
      migrations: checks.checkMigrations(await attempt(migrationState(stores))),
    }),
  };
}

function describe(name: string, faults: checks.Fault[]): string[] {
  if (faults.length === 0) return [`ok    ${name}`];
  return faults.map(({ problem, fix }) => `FAIL  ${name}: ${problem}\n      Fix: ${fix}`);
}

async function doctor(options: DoctorOptions): Promise<void> {
  const results = await examine(await openInstallation(options), options);
  const ok = Object.values(results).every((faults) => faults.length === 0);
  const lines = Object.entries(results).flatMap(([name, faults]) => describe(name, faults));
  if (results["off-switch"] === undefined) lines.push(OFF_SWITCH_NOT_CHECKED);
  print(options, { ok, checks: results }, () => lines.join("\n"));
  if (!ok) process.exitCode = 1;
}

export function doctorCommand(): Command {
  const description = "check a live installation, and say how to mend each fault";
  return installationCommand("doctor", description)
    .option("--envoy-admin <url...>", "Envoy admin interfaces, to check their off switch")
    .action(doctor);
}
