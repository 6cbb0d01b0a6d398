import { existsSync } from "node:fs";
import type { Command } from "commander";
import { keptSecretsFolder, withKeptSecrets } from "../../tools/stack/data-folder.ts";
import { installationCommand, type InstallationOptions } from "../installation.ts";
import { commandUser, hideFilesFromOthers, print } from "../program.ts";
import { stopSignal } from "../../service/stop-signal.ts";

async function backup(file: string, options: InstallationOptions): Promise<void> {
  const { backUp } = await import("../backup/backup.ts");
  const { describeBackup } = await import("../backup/describe.ts");
  const onWait = (): void => console.error("Waiting for the reconciliation run to end.");
  const result = await backUp(file, { ...options, onWait, signal: stopSignal() });
  const kept = keptSecretsFolder(options.data);
  print(options, result, () => describeBackup(result, existsSync(kept) ? kept : undefined));
}

async function restoreBackup(file: string, options: InstallationOptions): Promise<void> {
  const { restore } = await import("../backup/restore.ts");
  const { readGaps } = await import("../backup/gap.ts");
  const { secretsNeededBy } = await import("../backup/requirements.ts");
  const { describeGaps, describeRestore } = await import("../backup/describe.ts");
  const result = await restore(file, { ...options, by: commandUser() });

  const { loaded, ...summary } = result;
  const secrets = withKeptSecrets(options.data, process.env);
  const needed = secretsNeededBy(loaded.config).map((secret) => {
    // `up` makes its list of tokens from the one that it keeps.
    const names =
      secret.name === "SURGEGATE_TOKENS"
        ? ([secret.name, "SURGEGATE_SHOP_TOKEN"] as const)
        : [secret.name];
    return { ...secret, isSet: Object.keys(secrets.present(names)).length > 0 };
  });
  const gaps = await readGaps({ loaded, secrets, dataDir: options.data }, { skipsServer: true });
  print(
    options,
    { ...summary, secrets: needed, gaps },
    () => `${describeRestore(result, needed)}\n\n${describeGaps(gaps)}`,
  );
}

export function backupCommand(): Command {
  return installationCommand(
    "backup",
    "copy the data and the config, without secrets, while services run",
  )
    .argument("<file>", "the archive to write, such as backup.tar.gz")
    .hook("preAction", hideFilesFromOthers)
    .action(backup);
}

export function restoreCommand(): Command {
  return installationCommand(
    "restore",
    "put a backup in place, and hold money until its gap is accounted for",
  )
    .argument("<file>", 'an archive that "surgegate backup" wrote')
    .hook("preAction", hideFilesFromOthers)
    .action(restoreBackup);
}
