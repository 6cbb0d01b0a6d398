import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { duration } from "../../contracts/config/values.ts";
import type { RunOptions } from "../../tools/game-day/deployment/deployment.ts";
import type { GameDay } from "../../tools/game-day/game-day.ts";
import { parsedBy, whole } from "../program.ts";
import { stopSignal } from "../../service/stop-signal.ts";

interface Options {
  seed: number;
  short?: boolean;
  sabotage?: boolean;
  soak?: number;
  upgradeFrom?: string;
  out: string;
}

interface Outcome {
  passed: boolean;
  text: string;
  html: string;
}

async function judgeDay(day: GameDay<unknown>, html: string): Promise<Outcome> {
  const { isKept } = await import("../../tools/game-day/promises.ts");
  const { describeDay } = await import("../../tools/game-day/report.ts");
  const passed = day.promises.every(isKept) && day.crashes.length === 0;
  return { passed, text: describeDay(day), html };
}

async function gameDayOutcome({ short, sabotage }: Options, run: RunOptions): Promise<Outcome> {
  const { runGameDay } = await import("../../tools/game-day/game-day.ts");
  const { gameDayReport } = await import("../../tools/game-day/report.ts");
  const length = short ? "short" : "full";
  const day = await runGameDay(sabotage ? "sabotaged" : length, run);
  return judgeDay(day, await gameDayReport(day));
}

async function oscarOutcome(earlierRelease: string, run: RunOptions): Promise<Outcome> {
  const { runOscarDay } = await import("../../tools/game-day/oscar/day.ts");
  const { oscarDayReport } = await import("../../tools/game-day/oscar/report.ts");
  const day = await runOscarDay(earlierRelease, run);
  return judgeDay(day, await oscarDayReport(day));
}

async function soakOutcome(durationMs: number, run: RunOptions): Promise<Outcome> {
  const { runSoak } = await import("../../tools/game-day/soak/soak.ts");
  const { describeSoak, soakReport } = await import("../../tools/game-day/soak/report.ts");
  const soak = await runSoak(durationMs / 1000, run);
  const passed = soak.failures.length === 0;
  return { passed, text: describeSoak(soak), html: await soakReport(soak) };
}

function outcomeOf(options: Options, run: RunOptions): Promise<Outcome> {
  if (options.soak !== undefined) return soakOutcome(options.soak, run);
  if (options.upgradeFrom !== undefined) return oscarOutcome(options.upgradeFrom, run);
  return gameDayOutcome(options, run);
}

function releaseFolder(text: string): string {
  for (const file of ["bin/surgegate.js", "dist/filter.wasm"]) {
    if (existsSync(join(text, file))) continue;
    throw new InvalidArgumentError(
      `expected an installed and built Surgegate, but it has no ${file}`,
    );
  }
  return resolve(text);
}

async function gameday(options: Options): Promise<void> {
  const signal = stopSignal();
  const folder = await mkdtemp(join(tmpdir(), "surgegate-gameday-"));
  const run = { folder, signal, seed: options.seed, log: console.log };
  let passed = false;
  try {
    const { out } = options;
    const outcome = await outcomeOf(options, run);
    console.log(`\n${outcome.text}\n`);
    await writeFile(out, outcome.html);
    console.log(`Report: ${out}`);
    passed = outcome.passed;
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    if (passed || signal.aborted) await rm(folder, { recursive: true });
    else console.error(`The logs and stores are kept in ${folder}`);
  }
  if (!passed) process.exitCode = 1;
}

export function gamedayCommand(): Command {
  return new Command("gameday")
    .description("break every part and store in turn under load, and check the promises")
    .option("--short", "one fault of each kind, and no check that depends on the machine's speed")
    .addOption(
      new Option("--sabotage", "break each promise on purpose, to see its check fail").conflicts(
        "short",
      ),
    )
    .addOption(
      new Option("--soak <time>", "no faults: watch memory and open files, for a multiple of 5m")
        .argParser(parsedBy(duration))
        .conflicts(["short", "sabotage"]),
    )
    .addOption(
      new Option(
        "--upgrade-from <folder>",
        "on django-oscar: start on the release in this folder, then upgrade and restore in mid-surge",
      )
        .argParser(releaseFolder)
        .conflicts(["short", "sabotage", "soak"]),
    )
    .option("--seed <number>", "the same seed generates the same visitors", parsedBy(whole), 1)
    .option("-o, --out <file>", "where to write the report", "gameday.html")
    .action(gameday);
}
