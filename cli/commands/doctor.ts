import type { Command } from "commander";
import type { Fault } from "../inspect/checks.ts";
import {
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

function describe(name: string, faults: Fault[]): string[] {
  if (faults.length === 0) return [`ok    ${name}`];
  return faults.map(({ problem, fix }) => `FAIL  ${name}: ${problem}\n      Fix: ${fix}`);
}

async function doctor(options: DoctorOptions): Promise<void> {
  const { runChecks } = await import("../inspect/run-checks.ts");
  const results = await runChecks(await openInstallation(options), options.envoyAdmin);
  const ok = Object.values(results).every((faults) => faults.length === 0);
  const lines = Object.entries(results).flatMap(([name, faults]) => describe(name, faults));
  if (results["off-switch"] === undefined) lines.push(OFF_SWITCH_NOT_CHECKED);
  print(options, { ok, checks: results }, () => lines.join("\n"));
  if (!ok) process.exitCode = 1;
}

export function doctorCommand(): Command {
  const description = "check a live installation, and say how to fix each fault";
  return installationCommand("doctor", description)
    .option("--envoy-admin <url...>", "Envoy admin interfaces, to check their off switch")
    .action(doctor);
}
