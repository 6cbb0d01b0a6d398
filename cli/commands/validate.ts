import type { Command } from "commander";
import {
  ConfigError,
  configErrorOf,
  parseConfig,
  readConfigTexts,
} from "../../service/config/load.ts";
import { configCommand, type ConfigOptions, print } from "../program.ts";

type ValidateOptions = ConfigOptions & { json?: boolean };

/** Renders in memory, so that whatever `render` would refuse is refused here. Returns the version. */
async function check(options: ConfigOptions): Promise<string> {
  const texts = await readConfigTexts(options);
  const loaded = parseConfig(texts);
  const { renderFiles } = await import("../../render/files.ts");
  const { PageFilesError } = await import("../../render/page-files.ts");
  try {
    await renderFiles(loaded);
  } catch (error) {
    throw error instanceof PageFilesError ? configErrorOf(error.findings, texts) : error;
  }
  return loaded.version;
}

async function validate(options: ValidateOptions): Promise<void> {
  try {
    const version = await check(options);
    const result = { valid: true, version, problems: [] };
    print(options, result, () => `${options.config} is valid (${version})`);
  } catch (error) {
    if (!options.json || !(error instanceof ConfigError)) throw error;
    console.log(JSON.stringify({ valid: false, problems: error.problems }));
    process.exitCode = 1;
  }
}

export function validateCommand(): Command {
  return configCommand(
    "validate",
    "check the config and the files that it names, and report every problem",
  )
    .argument("[file]", "the same as --config")
    .option("--json", "print the result as JSON")
    .action((file: string | undefined, options: ValidateOptions) =>
      validate({ ...options, config: file ?? options.config }),
    );
}
