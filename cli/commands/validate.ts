import type { Command } from "commander";
import { ConfigError, loadConfig } from "../../service/config/load.ts";
import { configCommand, type ConfigOptions, print } from "../program.ts";

type ValidateOptions = ConfigOptions & { json?: boolean };

async function validate(options: ValidateOptions): Promise<void> {
  try {
    const { version } = await loadConfig(options);
    const result = { valid: true, version, problems: [] };
    print(options, result, () => `${options.config} is valid (${version})`);
  } catch (error) {
    if (!options.json || !(error instanceof ConfigError)) throw error;
    console.log(JSON.stringify({ valid: false, problems: error.problems }));
    process.exitCode = 1;
  }
}

export function validateCommand(): Command {
  return configCommand("validate", "check the config, and report every problem")
    .argument("[file]", "the same as --config")
    .option("--json", "print the result as JSON")
    .action((file: string | undefined, options: ValidateOptions) =>
      validate({ ...options, config: file ?? options.config }),
    );
}
