import { userInfo } from "node:os";
import { Argument, Command, Option } from "commander";
import { z } from "zod";
import {
  CASE_CLASSES,
  type CaseClass,
  type CaseQuery,
  caseQuerySchema,
  type Decision,
  decisionSchema,
} from "../../contracts/messages/reconcile.ts";
import type * as Reconcile from "../../reconcile/index.ts";
import { loadConfig } from "../../service/config/load.ts";
import {
  installationCommand,
  type InstallationOptions,
  openInstallation,
} from "../installation.ts";
import { parsedBy } from "../program.ts";
import { stopSignal } from "../signals.ts";

interface RunOptions extends InstallationOptions {
  day?: string;
  dryRun?: boolean;
  reports?: string;
}

interface ResolveOptions extends InstallationOptions {
  reason: string;
  amount?: number;
  class?: CaseClass;
  by?: string;
}

const load = (): Promise<typeof Reconcile> => import("../../reconcile/index.ts");
const caseId = parsedBy(z.coerce.number().int().min(1));
const words = parsedBy(z.string().trim().min(1, "it must not be empty").max(2000));
const classOption = (help: string): Option =>
  new Option("--class <class>", help).choices(CASE_CLASSES);

function print({ json }: InstallationOptions, value: unknown, text: () => string): void {
  console.log(json ? JSON.stringify(value) : text());
}

/** A terminal gets one line that keeps changing. A log gets a line for each stage. */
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
  const given = { loaded, secrets, dataDir, day, dryRun };

  const [progress, signal] = [progressOnStderr(), stopSignal()];
  try {
    const runs = await reconcile({
      ...given,
      reportsFolder,
      signal,
      onProgress: progress.show,
    }).finally(progress.end);
    print(options, { runs }, () => runs.map(runText).join("\n\n"));
    if (!options.json && !dryRun)
      console.log(`\nReports: ${dataDir}/reconcile/reports/${runs.at(-1)?.id}/report.html`);
  } catch (error) {
    if (!signal.aborted) throw error;
    console.error("Stopped. The next run takes up what is left.");
    process.exitCode = 1;
  }
}

async function inspect(
  file: string,
  options: InstallationOptions & { source?: string },
): Promise<void> {
  const { inspectFile, inspectionText } = await load();
  const { source } = options;
  const mappedBy =
    source === undefined
      ? undefined
      : { source, config: (await loadConfig(options)).config.reconcile };
  const inspection = await inspectFile(file, mappedBy);
  const { format, records, credits, debits, failures } = inspection;
  print(options, { format, records, credits, debits }, () => inspectionText(inspection));
  for (const failure of failures) console.error(failure);
  if (failures.length > 0) process.exitCode = 1;
}

async function listCases(options: InstallationOptions & CaseQuery): Promise<void> {
  const { openDesk, casesText } = await load();
  using desk = openDesk(options.data);
  const page = desk.cases(options);
  print(options, page, () => casesText(page));
}

async function showCase(id: number, options: InstallationOptions): Promise<void> {
  const { openDesk, caseText } = await load();
  using desk = openDesk(options.data);
  const found = desk.case(id);
  print(options, found, () => caseText(found));
}

async function resolve(decision: Decision, ids: number[], options: ResolveOptions): Promise<void> {
  const { openDesk } = await load();
  using desk = openDesk(options.data);
  const all = { status: "open", class: options.class, after: 0, limit: 1e9 } as const;
  const chosen = options.class === undefined ? ids : desk.cases(all).cases.map((it) => it.id);
  const { reason, amount, by = userInfo().username } = options;
  const cases = await desk.resolve(chosen, { decision, reason, amount }, by);
  const next = decision === "dismiss" ? "" : " The next run moves the money.";
  print(options, { cases }, () => `Resolved: ${cases.length}.${next}`);
}

async function listRuns(options: InstallationOptions): Promise<void> {
  const { openDesk, runsText } = await load();
  using desk = openDesk(options.data);
  const { runs } = desk.runs();
  print(options, { runs }, () => runsText(runs));
}

function subcommands(): Command[] {
  const { after, limit } = caseQuerySchema.shape;
  return [
    new Command("inspect")
      .description("read one file, check its own controls and print its figures")
      .argument("<file>", "a Zengin or camt file, or any file with --source")
      .option("--source <name>", "the source whose mapping reads it")
      .action((file: string, _, command: Command) => inspect(file, command.optsWithGlobals())),
    new Command("cases")
      .description("list cases")
      .addOption(
        new Option("--status <status>")
          .choices(["open", "resolved", "cleared", "all"])
          .default("open"),
      )
      .addOption(classOption("only this class"))
      .option("--subject <id>", "only this transaction, batch, file or account")
      .option("--after <case>", "start after this case", parsedBy(after), 0)
      .option("--limit <count>", "how many to show", parsedBy(limit), 100)
      .action((_, command: Command) => listCases(command.optsWithGlobals())),
    new Command("case")
      .description("show a case: the three sides next to each other, and its trail")
      .argument("<case>", "its number", caseId)
      .action((id: number, _, command: Command) => showCase(id, command.optsWithGlobals())),
    new Command("resolve")
      .description("resolve cases, with a reason")
      .addArgument(new Argument("<decision>").choices(decisionSchema.options))
      .argument("[cases...]", "their numbers", (text, ids: number[]) => [...ids, caseId(text)], [])
      .requiredOption("--reason <text>", "why, for the trail", words)
      .addOption(classOption("every open case of this class, in place of numbers"))
      .option(
        "--amount <minor units>",
        "with pay: all that the merchant is due",
        parsedBy(
          z
            .string()
            .regex(/^-?\d+$/, "expected a whole number")
            .transform(Number),
        ),
      )
      .option("--by <name>", "who decided (default: the system's user)", words)
      .action((decision: Decision, ids: number[], _, command: Command) => {
        const options = command.optsWithGlobals<ResolveOptions>();
        if (ids.length > 0 === (options.class !== undefined))
          command.error("error: give either case numbers or --class");
        if (options.amount !== undefined && ids.length !== 1)
          command.error("error: --amount is for one case");
        return resolve(decision, ids, options);
      }),
    new Command("runs")
      .description("list the latest runs")
      .action((_, command: Command) => listRuns(command.optsWithGlobals())),
  ];
}

export function reconcileCommand(): Command {
  const command = installationCommand(
    "reconcile",
    "match payments, bank files and journals, and pay merchants",
  )
    .option(
      "--day <day>",
      "the last day to judge (default: yesterday)",
      parsedBy(z.iso.date("expected YYYY-MM-DD")),
    )
    .option("--dry-run", "show what a run would do, and change nothing")
    .option("--reports <folder>", "with --dry-run: keep its reports here")
    .hook("preAction", (self, chosen) => {
      const { day, dryRun, reports } = self.opts<RunOptions>();
      if (chosen !== self && (day ?? dryRun) !== undefined)
        self.error("error: --day and --dry-run are for a run");
      if (reports !== undefined && !dryRun) self.error("error: --reports is for --dry-run");
    })
    .action(run);
  for (const each of subcommands())
    command.addCommand(each.configureHelp({ showGlobalOptions: true }));
  return command;
}
