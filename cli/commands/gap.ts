import { Command, InvalidArgumentError, Option } from "commander";
import { z } from "zod";
import type { Statement } from "../backup/gap.ts";
import {
  type Installation,
  installationCommand,
  type InstallationOptions,
  openInstallation,
} from "../installation.ts";
import { commandUser, hideFilesFromOthers, minorUnits, parsedBy, print } from "../program.ts";

type CloseOptions = InstallationOptions & Omit<Statement, "by"> & { by?: string };
type DeclareOptions = InstallationOptions & { by?: string; only?: "books" | "payouts" };

const shortText = parsedBy(z.string().trim().min(1, "it must not be empty").max(1000));
const amount = parsedBy(minorUnits.pipe(z.int().nonnegative()));
const append = (value: string, earlier: string[]): string[] => [...earlier, value];

function addGranted(text: string, earlier: Record<string, number>): Record<string, number> {
  const [, campaign, figure] = /^(.+)=(.+)$/.exec(text) ?? [];
  if (campaign === undefined || figure === undefined)
    throw new InvalidArgumentError("expected CAMPAIGN=AMOUNT");
  return { ...earlier, [campaign]: amount(figure) };
}

async function show(installation: Installation, options: InstallationOptions): Promise<void> {
  const { readGaps } = await import("../backup/gap.ts");
  const { describeGaps } = await import("../backup/describe.ts");
  const gaps = await readGaps(installation);
  print(options, gaps, () => describeGaps(gaps));
}

async function status(options: InstallationOptions): Promise<void> {
  await show(await openInstallation(options), options);
}

async function declare(options: DeclareOptions): Promise<void> {
  const { declareGaps } = await import("../backup/gap.ts");
  const installation = await openInstallation(options);
  await declareGaps(installation, options.by ?? commandUser(), options.only);
  await show(installation, options);
}

async function close(options: CloseOptions): Promise<void> {
  const { closeGaps } = await import("../backup/gap.ts");
  const installation = await openInstallation(options);
  const refusals = await closeGaps(installation, { ...options, by: options.by ?? commandUser() });
  await show(installation, options);
  for (const { message } of refusals) console.error(`Not closed: ${message}`);
  if (refusals.length > 0) process.exitCode = 1;
}

function subcommands(): Command[] {
  const by = (): Option =>
    new Option("--by <name>", "who says so (default: the system's user)").argParser(shortText);
  const paidThrough = new Option(
    "--paid-through <day>",
    "if those files are gone: withhold sales up to this day",
  )
    .argParser(parsedBy(z.iso.date("expected YYYY-MM-DD")))
    .conflicts("payouts");
  return [
    new Command("declare")
      .description("say that the data was restored with other tools, and hold grants and payouts")
      .addOption(
        new Option("--only <store>", "if the other was not restored").choices(["books", "payouts"]),
      )
      .addOption(by())
      .action((_, command: Command) => declare(command.optsWithGlobals())),
    new Command("close")
      .description("account for what was granted and paid since the backup, in a logged statement")
      .requiredOption("--reason <text>", "where the figures come from", shortText)
      .option("--events <file>", "the events published since, as lines of JSON")
      .option(
        "--granted <campaign=amount>",
        "the most that it granted since, in minor units",
        addGranted,
        {},
      )
      .option("--paused <campaign>", "it was paused since, and stays so", append, [])
      .option("--payouts <folder>", "holds every payout file that was collected since", append, [])
      .addOption(paidThrough)
      .option("--nothing-lost", "nothing else was granted or paid since", false)
      .addOption(by())
      .action((_, command: Command) => close(command.optsWithGlobals())),
  ];
}

export function gapCommand(): Command {
  const command = installationCommand("gap", "show what a restore holds back, and account for it")
    .hook("preAction", hideFilesFromOthers)
    .action(status);
  for (const each of subcommands())
    command.addCommand(each.configureHelp({ showGlobalOptions: true }));
  return command;
}
