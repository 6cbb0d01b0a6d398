import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Command } from "commander";
import { origin } from "../../contracts/config/values.ts";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { packageFile } from "../../service/package-file.ts";
import { configOption, parsedBy } from "../program.ts";

const SCHEMA_FILE = "surgegate.schema.json";

interface InitOptions {
  config: string;
  backend?: string;
}

/** It has no latency target and no campaign, because the demo shop's would not suit another app. */
function configForApp(backend: string): string {
  return `# yaml-language-server: $schema=./${SCHEMA_FILE}
version: 1

backend: ${JSON.stringify(backend)}

# The first match wins. docs/guides/your-app.md has routes for common frameworks.
routes:
  # - { path: /webhooks/*, class: core } # payments never wait
  # - { path: /static/*, class: open } # static files never wait, and are not timed
  # - { path: /checkout/*, class: checkout, room: site } # needs a pass, and is shed last
  - { path: /*, class: browse, room: site } # needs a pass, and is shed first

rooms:
  site: {}
`;
}

async function init({ config, backend }: InitOptions): Promise<void> {
  const text =
    backend === undefined ? await readFile(packageFile("surgegate.yaml")) : configForApp(backend);
  try {
    await mkdir(dirname(config), { recursive: true });
    await writeFile(config, text, { flag: "wx" });
    await copyFile(packageFile(SCHEMA_FILE), join(dirname(config), SCHEMA_FILE));
  } catch (cause) {
    const exists = (cause as NodeJS.ErrnoException).code === "EEXIST";
    const why = exists
      ? "it already exists; move it, or name another with --config"
      : messageOf(cause);
    throw new SurgegateError("cannot_write", `${config} was not written: ${why}`, { cause });
  }
  console.log(`Wrote ${config}, and ${SCHEMA_FILE} for your editor. Next: surgegate up`);
  console.log(
    backend === undefined
      ? "It protects a demo shop. For an app of your own, use init --backend URL."
      : "Every path waits in line. Before you go live, add routes for payment callbacks and static files.",
  );
}

export function initCommand(): Command {
  return new Command("init")
    .description("write a config that gates the demo shop's /sale/*, or an app of yours")
    .addOption(configOption())
    .option("--backend <url>", "your app, such as http://127.0.0.1:3000", parsedBy(origin))
    .action(init);
}
