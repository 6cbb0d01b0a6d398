import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { Command } from "commander";
import { z } from "zod";
import { invariant, messageOf, SurgegateError } from "../../contracts/errors.ts";
import type { NewAction } from "../../contracts/messages/actions.ts";
import { id } from "../../contracts/messages/id.ts";
import { showMoney } from "../../contracts/money.ts";
import type { Books, Verification } from "../../budget/ledger/index.ts";
import { sendAction } from "../../service/action-reporter.ts";
import { loadConfig } from "../../service/config/load.ts";
import {
  type Installation,
  installationCommand,
  type InstallationOptions,
  openInstallation,
} from "../installation.ts";
import { commandUser, minorUnits, parsedBy, print } from "../program.ts";
import { correctCurrencyCommand } from "./correct-currency.ts";

interface ReleaseOptions extends InstallationOptions {
  amount?: number;
  reason: string;
  id?: string;
}

const amount = minorUnits.pipe(z.int().positive());

async function withBooks<Result>(
  { loaded: { config }, dataDir, secrets }: Installation,
  work: (books: Books) => Promise<Result>,
): Promise<Result> {
  const { openBooks, sqliteFile } = await import("../../budget/ledger/index.ts");
  if (config.database === undefined && !existsSync(sqliteFile(dataDir))) {
    throw new SurgegateError(
      "no_books",
      `${dataDir} holds no books: give --data the ledger's data folder`,
    );
  }
  const books = await openBooks({ config, dataDir, secrets });
  return work(books).finally(() => books.close());
}

function findings({ problems, notes }: Pick<Verification, "problems" | "notes">): string[] {
  return [
    ...problems.map((problem) => `  PROBLEM: ${problem}`),
    ...notes.map((note) => `  note: ${note}`),
  ];
}

function describe({ ok, campaigns, ...overall }: Verification): string[] {
  const lines = Object.entries(campaigns).flatMap(([name, campaign]) => {
    const { status, currency, budget, granted, stranded, remaining } = campaign;
    const parts = Object.entries({ granted, stranded, remaining });
    const sum = parts.map(([part, value]) => `${showMoney(value, currency)} ${part}`).join(" + ");
    return [`${name} (${status}): ${showMoney(budget, currency)} = ${sum}`, ...findings(campaign)];
  });
  return [...lines, ok ? "The books balance." : "Verification failed.", ...findings(overall)];
}

async function verifyBooks(options: InstallationOptions): Promise<void> {
  const { verify } = await import("../../budget/ledger/index.ts");
  const installation = await openInstallation(options);
  const { loaded, secrets } = installation;
  // If the config file names no Redis, `up` runs one, which is down whenever `up` is not running.
  const redisMayBeDown = (await loadConfig(options)).config.redis === undefined;
  const result = await withBooks(installation, ({ db }) => {
    return verify(db, { config: loaded.config, secrets, redisMayBeDown });
  });
  print(options, result, () => describe(result).join("\n"));
  if (!result.ok) process.exitCode = 1;
}

async function release(campaign: string, options: ReleaseOptions): Promise<void> {
  const by = commandUser();
  const { reason, id: releaseId = randomUUID() } = options;
  const installation = await openInstallation(options);
  const booked: NewAction[] = [];
  await withBooks(installation, async (books) => {
    const request = { campaign, releaseId, amount: options.amount, reason, by };
    const result = await books.release(request, (action) => booked.push(action));
    const totals = await books.totals(campaign);
    invariant(totals !== undefined, "money is released only in a campaign that the books have");
    const money = (sum: number): string => showMoney(sum, totals.currency);
    const text = `Released ${money(result.released)}; ${money(result.stranded)} is still stranded.`;
    print(options, result, () => text);
  });
  for (const action of booked) {
    const { loaded, secrets } = installation;
    await sendAction({ at: new Date().toISOString(), ...action }, loaded.config, secrets).catch(
      (error: unknown) =>
        console.error(
          `The journal has it, but the console's Activity does not: ${messageOf(error)}`,
        ),
    );
  }
}

export function ledgerCommand(): Command {
  const reason = z.string().trim().min(1, { error: "say why" }).max(1000);
  return new Command("ledger")
    .description("check the books, release stranded money, and correct a currency code")
    .addCommand(
      installationCommand("verify", "check that the books balance and that Redis agrees").action(
        verifyBooks,
      ),
    )
    .addCommand(
      installationCommand("release", "give stranded money back to a campaign's budget")
        .argument("<campaign>", "the campaign's name")
        .requiredOption("--reason <text>", "why it is safe, for the journal", parsedBy(reason))
        .option("--amount <minor units>", "how much (default: all of it)", parsedBy(amount))
        .option("--id <id>", "running again with the same id releases nothing more", parsedBy(id))
        .action(release),
    )
    .addCommand(correctCurrencyCommand());
}
