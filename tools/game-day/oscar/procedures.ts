// The upgrade of docs/guides/upgrade.md and the restore of docs/guides/backup.md, step by step.
import { setTimeout as sleep } from "node:timers/promises";
import { readinessSchema } from "../../../contracts/messages/readiness.ts";
import { read } from "../../shared/api.ts";
import { readUntil } from "../../shared/wait.ts";
import { OUTAGE_MS, restart } from "../events.ts";
import type { Installation } from "./installation.ts";

/** For this long after its last report, an Envoy is taken to be running its old config. */
const STOPPED_ENVOY_COUNTS_MS = 5000;
const BACKUP_FILE = "backup.tar.gz";
const ARCHIVE_ARGUMENTS = [
  ["--create", "--gzip", "--file", "before-upgrade.tar.gz"],
  ["--exclude", "redis", "--exclude", "logs", "--exclude", "edge", ".surgegate"],
].flat();

async function stopServices({ parts }: Installation): Promise<void> {
  for (const name of ["sidecar-1", "ledger", "admitter"] as const) await parts[name].stop();
}

async function startServices({ parts }: Installation): Promise<void> {
  for (const name of ["ledger", "sidecar-1", "admitter"] as const) await parts[name].start();
}

export async function replaceServices(installation: Installation): Promise<void> {
  await stopServices(installation);
  await installation.run("tar", ARCHIVE_ARGUMENTS);
  await installation.updateConfig({ isUpgraded: true });
  await installation.surgegate("validate");
  await startServices(installation);
}

export async function replaceEnvoys(installation: Installation): Promise<void> {
  const { ingress, ports, parts } = installation;
  await installation.surgegate("render");
  for (const name of ["envoy-1", "envoy-2"] as const) {
    await ingress.whileDrained(ports[name], () => restart(parts[name]));
  }
}

export async function checkInstallation(
  installation: Installation,
  signal: AbortSignal,
): Promise<void> {
  await sleep(STOPPED_ENVOY_COUNTS_MS, undefined, { signal });
  await installation.surgegate("status");
  await installation.surgegate("doctor");
  await installation.surgegate("ledger", "verify");
}

export function backUp(installation: Installation): Promise<void> {
  return installation.surgegate("backup", BACKUP_FILE);
}

/** Redis keeps running, so the ledger must close the gap with no statement from an operator. */
export async function restore(installation: Installation, signal: AbortSignal): Promise<void> {
  await stopServices(installation);
  await sleep(OUTAGE_MS, undefined, { signal });
  await installation.surgegate("restore", BACKUP_FILE);
  await startServices(installation);
  await readUntil(
    () => read(installation.endpoint("ledger"), "/readyz", readinessSchema),
    ({ checks }) => checks.restore !== false,
    { signal, limitMs: 30_000 },
  );
  await installation.surgegate("gap");
}
