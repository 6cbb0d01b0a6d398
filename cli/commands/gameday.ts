import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { duration } from "../../contracts/config/values.ts";
import type { GameDayOptions } from "../../lab/gameday/gameday.ts";
import { formatTable } from "../../lab/table.ts";
import { parsedBy, whole } from "../program.ts";
import { stopSignal } from "../signals.ts";

interface Options {
  seed: number;
  short?: boolean;
  soak?: number;
  out: string;
}

type Stage = Omit<GameDayOptions, "short">;

async function playDay(stage: Stage, { short = false, out }: Options): Promise<boolean> {
  const { runGameDay } = await import("../../lab/gameday/gameday.ts");
  const { isKept } = await import("../../lab/gameday/promises.ts");
  const { describeVerdicts, gameDayReport } = await import("../../lab/gameday/report.ts");
  const day = await runGameDay({ ...stage, short });
  await writeFile(out, await gameDayReport(day));
  console.log(`\n${describeVerdicts(day.verdicts)}\n\nReport: ${out}`);
  return day.verdicts.every(isKept);
}

async function soak(stage: Stage, durationMs: number): Promise<boolean> {
  const { runSoak } = await import("../../lab/gameday/soak.ts");
  const { brokenPromises, describeSummary } = await import("../../lab/crowd/report.ts");
  const { crowd, growth } = await runSoak({ ...stage, seconds: durationMs / 1000 });
  const rows = growth.map(({ name, middle, last, isLevel }) => [
    name,
    `${middle.megabytes} → ${last.megabytes}`,
    `${middle.files} → ${last.files}`,
    isLevel ? "level" : "GROWS",
  ]);
  console.log(`\n${describeSummary(crowd)}\n\nFrom the middle third of the run to the last:`);
  console.log(formatTable([["Process", "Memory, MB", "Open files", ""], ...rows]));
  return growth.every(({ isLevel }) => isLevel) && brokenPromises(crowd).length === 0;
}

async function gameday(options: Options): Promise<void> {
  const signal = stopSignal();
  const { renderLocalEnvoy: renderEnvoy } = await import("../render/local-envoy.ts");
  const folder = await mkdtemp(join(tmpdir(), "surgegate-gameday-"));
  const stage = { folder, renderEnvoy, signal, seed: options.seed, say: console.log };
  let isGood = false;
  try {
    isGood = await (options.soak === undefined
      ? playDay(stage, options)
      : soak(stage, options.soak));
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    if (isGood || signal.aborted) await rm(folder, { recursive: true });
    else console.error(`The logs and stores are kept in ${folder}`);
  }
  if (!isGood) process.exitCode = 1;
}

export function gamedayCommand(): Command {
  return new Command("gameday")
    .description("break every part and store in turn under load, and check the five promises")
    .option("--short", "one fault of each kind")
    .option(
      "--soak <time>",
      "no faults: watch memory and open files for this long",
      parsedBy(duration),
    )
    .option("--seed <number>", "the same seed plays the same crowd", parsedBy(whole), 1)
    .option("-o, --out <file>", "where to write the report", "gameday.html")
    .action(gameday);
}
