// The subcommands of `surgegate reconcile` with which finance works the audit desk.
import { existsSync } from "node:fs";
import { userInfo } from "node:os";
import { Argument, Command, Option } from "commander";
import { z } from "zod";
import {
  CASE_CLASSES,
  type CaseClass,
  type CaseDetail,
  type CaseQuery,
  caseQuerySchema,
  type Decision,
  decisionSchema,
} from "../../contracts/messages/reconcile.ts";
import type * as Reconcile from "../../reconcile/index.ts";
import { loadConfig } from "../../service/config/load.ts";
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
const nonEmptyText = parsedBy(z.string().trim().min(1, "it must not be empty").max(2000));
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
  const { openDesk, resolvedText } = await load();
  await using desk = await openDesk(options.data);
  // The command needs no config. The desk has its own copy of the limit, which this can only lower.
  if (existsSync(options.config)) {
    const { config } = await loadConfig(options);
    await desk.tightenApprovalLimit(config.reconcile?.secondApprovalAbove ?? null);
  }
  const { reason, amount, override, by: name = userInfo().username } = options;
  const selection = ids.length > 0 ? ids : { status: "open" as const, class: options.class };
  const resolution = { decision, reason, amount, override };
  const resolved = await desk.resolutions.resolve(selection, resolution, { name });
  const cases: CaseDetail[] = [];
  for (const id of options.json ? resolved.resolvedIds : []) cases.push(await desk.case(id));
  const leftOpen = resolved.leftOpen.map(({ id }) => id);
  print(options, { cases, leftOpen }, () => resolvedText(resolved));
  if (resolved.warning !== null) console.error(`Warning: ${resolved.warning}.`);
}

async function listRuns(options: InstallationOptions): Promise<void> {
  const { openDesk, runsText } = await load();
  await using desk = await openDesk(options.data);
  const { runs } = await desk.runs();
  print(options, { runs }, () => runsText(runs));
}

export function deskCommands(): Command[] {
  const { after, limit, search, merchant, from, minAmount } = caseQuerySchema.shape;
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
      .option("--search <text>", "only ids that contain this, in any letter case", parsedBy(search))
      .option("--merchant <id>", "only this merchant", parsedBy(merchant))
      .option("--from <day>", "only this day and later", parsedBy(from))
      .option("--to <day>", "only this day and earlier", parsedBy(from))
      .option("--min-amount <minor units>", "only this amount or more", parsedBy(minAmount))
      .option("--max-amount <minor units>", "only this amount or less", parsedBy(minAmount))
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
      .requiredOption("--reason <text>", "why, for the trail", nonEmptyText)
      .addOption(classOption("every open case of this class, in place of numbers"))
      .option(
        "--amount <minor units>",
        "with pay: all that the merchant is due",
        parsedBy(signedAmount),
      )
      .addOption(
        new Option(
          "--override",
          "pay or reverse although the payment may be settled already, by hand or under another id",
        ).conflicts("class"),
      )
      .option("--by <name>", "who decided (default: the system's user)", nonEmptyText)
      .action((decision: Decision, ids: number[], _, command: Command) => {
        const options = command.optsWithGlobals<ResolveOptions>();
        if (ids.length > 0 === (options.class !== undefined)) {
          command.error("error: give either case numbers or --class");
        }
        if (options.amount !== undefined && ids.length !== 1) {
          command.error("error: --amount is for one case");
        }
        return resolve(decision, ids, options);
      }),
    new Command("runs")
      .description("list the latest runs")
      .action((_, command: Command) => listRuns(command.optsWithGlobals())),
  ];
}
