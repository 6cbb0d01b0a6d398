import { constants, copyFile, mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Command } from "commander";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { packageFile } from "../../service/package-file.ts";
import { configOption } from "../program.ts";

const SCHEMA_FILE = "surgegate.schema.json";

async function init({ config }: { config: string }): Promise<void> {
  try {
    await mkdir(dirname(config), { recursive: true });
    await copyFile(packageFile("surgegate.yaml"), config, constants.COPYFILE_EXCL);
    await copyFile(packageFile(SCHEMA_FILE), join(dirname(config), SCHEMA_FILE));
  } catch (cause) {
    const exists = (cause as NodeJS.ErrnoException).code === "EEXIST";
    const why = exists
      ? "it already exists; move it, or name another with --config"
      : messageOf(cause);
    throw new SurgegateError("cannot_write", `${config} was not written: ${why}`, { cause });
  }
  console.log(`Wrote ${config}, and ${SCHEMA_FILE} for your editor. Next: surgegate up`);
}

export function initCommand(): Command {
  return new Command("init")
    .description("write a config that gates the demo shop's /sale/*")
    .addOption(configOption())
    .action(init);
}
