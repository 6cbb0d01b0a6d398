// The subcommands of `surgegate reconcile` with which finance works the audit desk.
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
import type { InstallationOptions } from "../installation.ts";
import { parsedBy, print } from "../program.ts";

interface ResolveOptions extends InstallationOptions {
  reason: string;
  amount?: number;
  class?: CaseClass;
  override?: boolean;
  by?: string;
}

const load = (): Promise<typeof Reconcile> => import("../../reconcile/index.ts");
const signedAmount = z
  .string()
  .regex(/^-?\d+$/, "expected a whole number")
  .transform(Number);
const caseId = parsedBy(z.coerce.number().int().min(1));
const words = parsedBy(z.string().trim().min(1, "it must not be empty").max(2000));
const classOption = (help: string): Option =>
  new Option("--class <class>", help).choices(CASE_CLASSES);

async function listCases(options: InstallationOptions & CaseQuery): Promise<void> {
  const { openDesk, casesText } = await load();
  await using desk = await openDesk(options.data);
  const page = await desk.cases(options);
  print(options, page, () => casesText(page));
}

async function showCase(id: number, options: InstallationOptions): Promise<void> {
  const { openDesk, caseText } = await load();
  await using desk = await openDesk(options.data);
  const found = await desk.case(id);
  print(options, found, () => caseText(found));
}

async function resolve(decision: Decision, ids: number[], options: ResolveOptions): Promise<void> {
  const { openDesk } = await load();
  await using desk = await openDesk(options.data);
  const { reason, amount, override, by = userInfo().username } = options;
  const { cases, leftOpen } =
    options.class === undefined
      ? { cases: await desk.resolve(ids, { decision, reason, amount, override }, by), leftOpen: [] }
      : await desk.resolveClass(options.class, { decision, reason }, by);

  const movesMoney = decision !== "dismiss" && cases.length > 0;
  const lines = [`Resolved: ${cases.length}.${movesMoney ? " The next run moves the money." : ""}`];
  if (leftOpen.length > 0) {
    lines.push(
      `Left open, because an earlier case of the same payment was dismissed: ${leftOpen.join(", ")}. ` +
        "Read each one's history, and resolve it by its number.",
    );
  }
  print(options, { cases, leftOpen }, () => lines.join("\n"));
}

async function listRuns(options: InstallationOptions): Promise<void> {
  const { openDesk, runsText } = await load();
  await using desk = await openDesk(options.data);
  const { runs } = await desk.runs();
  print(options, { runs }, () => runsText(runs));
}

export function deskCommands(): Command[] {
  const { after, limit } = caseQuerySchema.shape;
  return [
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
      .description(
        "show a case: the three sides next to each other, its trail, and the payment's history",
      )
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
        parsedBy(signedAmount),
      )
      .addOption(
        new Option(
          "--override",
          "pay or reverse although an earlier case of the payment was dismissed",
        ).conflicts("class"),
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
