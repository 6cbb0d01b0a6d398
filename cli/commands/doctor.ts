import type { Command } from "commander";
import type { Fault } from "../inspect/checks.ts";
import type { EnvoyAddresses } from "../inspect/run-checks.ts";
import {
  installationCommand,
  type InstallationOptions,
  openInstallation,
} from "../installation.ts";
import { print } from "../program.ts";

type DoctorOptions = InstallationOptions & EnvoyAddresses;

function describe(name: string, faults: Fault[]): string[] {
  if (faults.length === 0) return [`ok    ${name}`];
  return faults.map(({ problem, fix }) => `FAIL  ${name}: ${problem}\n      Fix: ${fix}`);
}

async function doctor(options: DoctorOptions): Promise<void> {
  const { runChecks } = await import("../inspect/run-checks.ts");
  const { checks, skipped, notes } = await runChecks(await openInstallation(options), options);
  const ok = Object.values(checks).every((faults) => faults.length === 0);
  const lines = [
    ...Object.entries(checks).flatMap(([name, faults]) => describe(name, faults)),
    ...Object.entries(skipped).map(([name, why]) => `skip  ${name}: ${why}`),
    ...Object.entries(notes).map(([name, advice]) => `note  ${name}: ${advice}`),
  ];
  print(options, { ok, checks, skipped, notes }, () => lines.join("\n"));
  if (!ok) process.exitCode = 1;
}

export function doctorCommand(): Command {
  const description = "check a live installation, and say how to fix each fault";
  return installationCommand("doctor", description)
    .option(
      "--envoy <url...>",
      "Envoy listeners, to check that they ask for a pass (default: edge.origin)",
    )
    .option("--envoy-admin <url...>", "Envoy admin interfaces, to check their off switch")
    .action(doctor);
}
