import type { Command } from "commander";
import { describeLive, describeVersions } from "../inspect/describe-status.ts";
import { tierVersions } from "../inspect/versions.ts";
import {
  installationCommand,
  type InstallationOptions,
  openInstallation,
} from "../installation.ts";

async function status(options: InstallationOptions): Promise<void> {
  const { survey } = await import("../inspect/survey.ts");
  const found = await survey(await openInstallation(options));
  const tiers = tierVersions(found);
  const live = found.admitter?.value;

  if (options.json) {
    console.log(JSON.stringify({ ...live, tiers }));
  } else {
    if (live !== undefined) console.log(`${describeLive(live)}\n`);
    console.log(describeVersions(tiers));
  }
  if (found.admitter?.failure !== undefined) console.error(found.admitter.failure);
  const readings = [found.admitter, ...found.services];
  if (readings.some((reading) => reading?.failure !== undefined)) process.exitCode = 1;
}

export function statusCommand(): Command {
  const description = "show the rooms, the campaigns, and the config in force in each tier";
  return installationCommand("status", description).action(status);
}
