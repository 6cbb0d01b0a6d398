import type { Command } from "commander";
import { ConfigError, loadConfig } from "../../service/config/load.ts";
import { configCommand, type ConfigOptions } from "../program.ts";

async function validate(options: ConfigOptions & { json?: boolean }): Promise<void> {
  try {
    const { version } = await loadConfig(options);
    const result = { valid: true, version, problems: [] };
    console.log(options.json ? JSON.stringify(result) : `${options.config} is valid (${version})`);
  } catch (error) {
    if (!options.json || !(error instanceof ConfigError)) throw error;
    console.log(JSON.stringify({ valid: false, problems: error.problems }));
    process.exitCode = 1;
  }
}

export function validateCommand(): Command {
  return configCommand("validate", "check the config, and report every problem")
    .option("--json", "print the result as JSON")
    .action(validate);
}
