// What every command shares.
import { Command } from "commander";

export interface ConfigOptions {
  config: string;
  overlay?: string;
}

/** A command that takes `--config`. Load it with `loadConfig(options)`. */
export function configCommand(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .option("-c, --config <file>", "the config file", "surgegate.yaml")
    .option("--overlay <file>", "a second config file, whose keys replace the first's");
}
