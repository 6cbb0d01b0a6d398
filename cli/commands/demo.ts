import { Command } from "commander";
import { parsedBy, whole } from "../program.ts";
import { stopSignal } from "../../service/stop-signal.ts";

async function demo({ seed }: { seed: number }): Promise<void> {
  const signal = stopSignal();
  const { runDemo } = await import("../../tools/demo/demo.ts");
  const arePromisesKept = await runDemo({
    seed,
    signal,
    log: console.log,
  }).catch((error: unknown) => {
    if (!signal.aborted) throw error;
    console.error("Stopped before the end.");
  });
  if (!arePromisesKept) process.exitCode = 1;
}

export function demoCommand(): Command {
  return new Command("demo")
    .description("play a viral giveaway, unprotected and then protected, in about two minutes")
    .option("--seed <number>", "the same seed generates the same visitors", parsedBy(whole), 1)
    .action(demo);
}
