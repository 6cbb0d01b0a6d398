import type { Command } from "commander";
import { clockCommand } from "../commands/clock.ts";
import { doctorCommand } from "../commands/doctor.ts";
import { serveCommandWith } from "../commands/serve-service.ts";
import { statusCommand } from "../commands/status.ts";
import { runProgram } from "../run.ts";

/** A service's image has that one service, and the commands that an operator runs beside it. */
export function runImage(serve: Command, moreCommands: Command[] = []): Promise<void> {
  const common = [serveCommandWith(serve), statusCommand(), doctorCommand(), clockCommand()];
  return runProgram([...common, ...moreCommands]);
}
