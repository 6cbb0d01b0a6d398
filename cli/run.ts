import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { SurgegateError } from "../contracts/errors.ts";
import { packageFile } from "../service/package-file.ts";

const EXIT_FAILED = 1;
const EXIT_MISUSE = 2;

function throwInsteadOfExiting(command: Command): void {
  command.exitOverride().commands.forEach(throwInsteadOfExiting);
}

/** Runs the one of `commands` that the process's arguments name, and sets the exit code. */
export async function runProgram(commands: Command[]): Promise<void> {
  const manifest = readFileSync(packageFile("package.json"), "utf8");
  const { version } = JSON.parse(manifest) as { version: string };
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
}
