import { join } from "node:path";
import { Command, Option } from "commander";
import { z } from "zod";
import { encoding as encodingSchema } from "../../contracts/config/reconcile-sources.ts";
import type * as Reconcile from "../../reconcile/index.ts";
import { loadConfig } from "../../service/config/load.ts";
import {
  installationCommand,
  type InstallationOptions,
  openInstallation,
} from "../installation.ts";
import { hideFilesFromOthers, parsedBy, print } from "../program.ts";
import { stopSignal } from "../../service/stop-signal.ts";
import { deskCommands } from "./reconcile-desk.ts";

interface RunOptions extends InstallationOptions {
  day?: string;
  dryRun?: boolean;
  reports?: string;
}

interface InspectOptions extends InstallationOptions {
  source?: string;
  encoding?: string;
}

const load = (): Promise<typeof Reconcile> => import("../../reconcile/index.ts");
/** Shows progress on one changing line in a terminal, and on one line for each stage elsewhere. */
function progressOnStderr(): { show: (doing: string) => void; end: () => void } {
  const { stderr } = process;
  const rewrite = (line: string): void =>
    void stderr.write(`\r\x1b[K${line.slice(0, stderr.columns - 1)}`);
  if (stderr.isTTY) return { show: rewrite, end: () => rewrite("") };
  let last = "";
  const show = (doing: string): void => {
    const stage = doing.replace(/matching: .*/, "matching");
    if (stage !== last) console.error(stage);
    last = stage;
  };
  return { show, end: () => {} };
}

async function run(options: RunOptions): Promise<void> {
  const { reconcile, runText } = await load();
  const { loaded, secrets, dataDir } = await openInstallation(options);
  const { day, dryRun, reports: reportsFolder } = options;
  const given = { loaded, secrets, dataDir, day, dryRun, mayPayBacklog: day !== undefined };

  const progress = progressOnStderr();
  const signal = stopSignal();
  try {
    const runs = await reconcile({
      ...given,
      reportsFolder,
      signal,
      onProgress: progress.show,
    }).finally(progress.end);
    print(options, { runs }, () => runs.map(runText).join("\n\n"));
    const kept = dryRun ? reportsFolder : join(dataDir, "reconcile/reports");
    if (!options.json && kept !== undefined) {
      console.log(`\nReport: ${join(kept, String(runs.at(-1)?.id), "report.html")}`);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
    console.error("Stopped. The next run takes up what is left.");
    process.exitCode = 1;
  }
}

async function inspect(file: string, options: InspectOptions): Promise<void> {
  const { inspectFile, inspectionText, proposalYaml, UnknownTable } = await load();
  const { source, encoding } = options;
  // Without a source, the config only supplies a currency and a time zone, so none is needed.
  const loaded = await loadConfig(options).catch((error: unknown) => {
    if (source !== undefined) throw error;
  });
  const config = loaded?.config.reconcile;
  const inspection = await inspectFile(file, { config, source, encoding }).catch(
    (error: unknown) => {
      const proposal = error instanceof UnknownTable ? error.proposal : undefined;
      if (proposal !== undefined) print(options, { proposal }, () => proposalYaml(proposal));
      throw error;
    },
  );
  const { format, records, credits, debits, failures, warnings } = inspection;
  print(options, { format, records, credits, debits }, () => inspectionText(inspection));
  for (const message of [...failures, ...warnings]) console.error(message);
  if (failures.length > 0) process.exitCode = 1;
}

async function rekey(options: InstallationOptions): Promise<void> {
  const { rekeyLake } = await load();
  const files = await rekeyLake(await openInstallation(options));
  print(options, { files }, () => `${files} files now need only the first key.`);
}

function subcommands(): Command[] {
  return [
    new Command("inspect")
      .description(
        "read one file, check its own controls and print its figures, or propose a mapping",
      )
      .argument(
        "<file>",
        "a bank's or processor's file, or any table; it may be .xlsx, .zip or .gz",
      )
      .option("--source <name>", "the source whose mapping reads it")
      .addOption(
        new Option("--encoding <name>", "the encoding of a table that has no source yet")
          .argParser(parsedBy(encodingSchema))
          .conflicts("source"),
      )
      .action((file: string, _, command: Command) => inspect(file, command.optsWithGlobals())),
    ...deskCommands(),
    new Command("rekey")
      .description("encrypt the lake with the first key in SURGEGATE_LAKE_KEY")
      .action((_, command: Command) => rekey(command.optsWithGlobals())),
  ];
}

export function reconcileCommand(): Command {
  const command = installationCommand(
    "reconcile",
    "match payments, bank files and journals, and pay merchants",
  )
    .option(
      "--day <day>",
      "the last day to reconcile (default: yesterday)",
      parsedBy(z.iso.date("expected YYYY-MM-DD")),
    )
    .option("--dry-run", "show what a run would do, and change nothing")
    .option("--reports <folder>", "with --dry-run: keep its reports here")
    .hook("preAction", (self, chosen) => {
      const { day, dryRun, reports } = self.opts<RunOptions>();
      if (chosen !== self && (day ?? dryRun) !== undefined) {
        self.error("error: --day and --dry-run are for a run");
      }
      if (reports !== undefined && !dryRun) self.error("error: --reports is for --dry-run");
    })
    .hook("preAction", hideFilesFromOthers)
    .action(run);
  for (const each of subcommands()) {
    command.addCommand(each.configureHelp({ showGlobalOptions: true }));
  }
  return command;
}
