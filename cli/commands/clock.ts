import { Command } from "commander";
import { SurgegateError } from "../../contracts/errors.ts";
import { acceptWallClock } from "../../service/clock/stored-readings.ts";
import { installationCommand, type InstallationOptions } from "../installation.ts";
import { print } from "../program.ts";

async function accept(options: InstallationOptions): Promise<void> {
  const services = await acceptWallClock(options.data);
  if (services.length === 0) {
    const message = `no service has stored a time in ${options.data}: give --data its data folder`;
    throw new SurgegateError("no_stored_time", message);
  }
  const time = new Date().toISOString();
  print(options, { time, services }, () => `${time} is now trusted by: ${services.join(", ")}.`);
}

export function clockCommand(): Command {
  const description = "confirm that this machine's clock is right, after it jumped";
  return new Command("clock")
    .description("tell the services to trust this machine's clock")
    .addCommand(installationCommand("accept", description).action(accept));
}
