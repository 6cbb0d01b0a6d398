import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { SurgegateError } from "../contracts/errors.ts";
import { packageFile } from "../service/package-file.ts";
import { clockCommand } from "./commands/clock.ts";
import { backupCommand, restoreCommand } from "./commands/backup.ts";
import { demoCommand } from "./commands/demo.ts";
import { doctorCommand } from "./commands/doctor.ts";
import { gamedayCommand } from "./commands/gameday.ts";
import { gapCommand } from "./commands/gap.ts";
import { initCommand } from "./commands/init.ts";
import { ledgerCommand } from "./commands/ledger.ts";
import { reconcileCommand } from "./commands/reconcile.ts";
import { rehearseCommand } from "./commands/rehearse.ts";
import { renderCommand } from "./commands/render.ts";
import { serveCommand } from "./commands/serve.ts";
import { simulateCommand } from "./commands/simulate.ts";
import { statusCommand } from "./commands/status.ts";
import { upCommand } from "./commands/up.ts";
import { validateCommand } from "./commands/validate.ts";

const EXIT_FAILED = 1;
const EXIT_MISUSE = 2;

const commands: Command[] = [
  initCommand(),
  validateCommand(),
  upCommand(),
  renderCommand(),
  serveCommand(),
  statusCommand(),
  doctorCommand(),
  demoCommand(),
  rehearseCommand(),
  simulateCommand(),
  gamedayCommand(),
  ledgerCommand(),
  reconcileCommand(),
  backupCommand(),
  restoreCommand(),
  gapCommand(),
  clockCommand(),
];

function throwInsteadOfExiting(command: Command): void {
  command.exitOverride().commands.forEach(throwInsteadOfExiting);
}

const { version } = JSON.parse(readFileSync(packageFile("package.json"), "utf8")) as {
  version: string;
};
const program = new Command("surgegate")
  .description(
    "Keeps a payment platform alive through a viral promotion, and the promotion inside its budget.",
  )
  .version(version);
for (const command of commands) program.addCommand(command);
throwInsteadOfExiting(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_MISUSE;
  } else {
    console.error(error instanceof SurgegateError ? error.message : error);
    process.exitCode = EXIT_FAILED;
  }
}
