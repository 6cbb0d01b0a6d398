import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { Config } from "../../contracts/config/config.ts";
import { likelyCurrency } from "../../contracts/config/currency.ts";
import { isCurrency } from "../../contracts/currencies.ts";
import { SurgegateError } from "../../contracts/errors.ts";
import {
  installationCommand,
  type InstallationOptions,
  openInstallation,
} from "../installation.ts";
import { commandUser, print } from "../program.ts";

function configuredCurrencies({ campaigns, reconcile }: Config): (string | undefined)[] {
  const sources = Object.values(reconcile?.sources ?? {});
  return [
    ...Object.values(campaigns).map(({ currency }) => currency),
    reconcile?.currency,
    ...sources.map((source) => ("currency" in source ? source.currency : undefined)),
  ];
}

/** A correction cannot be undone, so a typing mistake in either code must be refused. */
function checkCodes(wrong: string, right: string, config: Config): void {
  const refuse = (why: string): Error => new SurgegateError("bad_currency", why);
  if (isCurrency(wrong)) {
    throw refuse(`${wrong} is an ISO 4217 code, and money stored under it cannot change currency`);
  }
  if (!isCurrency(right)) throw refuse(`${right} is not the ISO 4217 code of a currency in use`);
  if (right !== likelyCurrency(wrong) && !configuredCurrencies(config).includes(right)) {
    throw refuse(`the config does not use ${right}: correct the config first`);
  }
}

async function correct(from: string, to: string, options: InstallationOptions): Promise<void> {
  const [wrong, right] = [from.toUpperCase(), to.toUpperCase()];
  const { loaded, dataDir, secrets } = await openInstallation(options);
  const { config } = loaded;
  checkCodes(wrong, right, config);
  const { openBooks, sqliteFile } = await import("../../budget/ledger/index.ts");
  const { correctDeskCurrency, decimalShift } = await import("../../reconcile/index.ts");
  const by = commandUser();

  const hasBooks = config.database !== undefined || existsSync(sqliteFile(dataDir));
  let campaigns: string[] = [];
  if (hasBooks) {
    const paymentShift = decimalShift(config.reconcile, wrong, right);
    const books = await openBooks({ config, dataDir, secrets });
    campaigns = await books
      .correctCurrency({ wrong, right, paymentShift, by })
      .finally(() => books.close());
  }
  const desk = await correctDeskCurrency({
    dataDir,
    config: config.reconcile,
    wrong,
    right,
    actor: by,
  });
  if (!hasBooks && !desk) {
    const fix = "give --data the data folder of the ledger or of reconciliation";
    throw new SurgegateError("no_books", `${dataDir} holds no books and no desk: ${fix}`);
  }

  const lines = [
    campaigns.length === 0
      ? `No campaign is booked in ${wrong}.`
      : `Now booked in ${right}: ${campaigns.join(", ")}. The ledger tells Redis.`,
    desk ? `The audit desk reads ${wrong} as ${right}.` : `${dataDir} holds no audit desk.`,
  ];
  print(options, { campaigns, desk }, () => lines.join("\n"));
}

export function correctCurrencyCommand(): Command {
  return installationCommand(
    "correct-currency",
    "give money stored under a wrong code the right one",
  )
    .argument("<wrong>", "the code that ISO 4217 does not have, such as YEN")
    .argument("<right>", "the code that was meant, such as JPY")
    .action(correct);
}
