import type { Command } from "commander";
import { describeAdmitterStatus, describeVersions } from "../inspect/describe-status.ts";
import { partVersions } from "../inspect/versions.ts";
import {
  installationCommand,
  type InstallationOptions,
  openInstallation,
} from "../installation.ts";

async function status(options: InstallationOptions): Promise<void> {
  const { readState } = await import("../inspect/read-state.ts");
  const state = await readState(await openInstallation(options));
  const parts = partVersions(state);
  const admitterStatus = state.admitter?.value;

  if (options.json) {
    console.log(JSON.stringify({ ...admitterStatus, tiers: parts }));
  } else {
    if (admitterStatus !== undefined) console.log(`${describeAdmitterStatus(admitterStatus)}\n`);
    console.log(describeVersions(parts));
  }
  if (state.admitter?.failure !== undefined) console.error(state.admitter.failure);
  const results = [state.admitter, ...state.services];
  if (results.some((result) => result?.failure !== undefined)) process.exitCode = 1;
}

export function statusCommand(): Command {
  const description = "show the rooms, the campaigns, and the config version that each part runs";
  return installationCommand("status", description).action(status);
}
