// Writes payout files to a hidden folder before a run commits, and moves them to the payouts folder
// after it. A file therefore appears only for a committed run, and never appears again after a
// crash.
import { existsSync } from "node:fs";
import { chmod, copyFile, mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Run } from "../../contracts/messages/reconcile.ts";
import { showMoney } from "../../contracts/money.ts";
import type { Finding } from "../desk/case-updates.ts";
import { dayAt, latest } from "../days.ts";
import type { DuckDb } from "../duckdb.ts";
import { flushToDisk } from "../flush-to-disk.ts";
import { asReadError } from "../read/read-file.ts";
import { withLocation, ReadError } from "../read/read-error.ts";
import { writeCsv, writeRowsCsv } from "../report/csv.ts";
import { definePayables } from "../restore/payables.ts";
import { withheldFindings } from "../restore/withheld.ts";
import type { RunContext, ReconcileContext } from "../run/context.ts";
import { type Account, readAccounts } from "./accounts.ts";
import { dueToMerchants, payoutOf } from "./payouts.ts";
import { nextBankDay, transferFile } from "./zengin-transfer-file.ts";
import type { Payout, Withheld } from "../desk/tables.ts";

export interface StagedPayouts {
  payouts: Payout[];
  withheld: Withheld[];
  files: string[];
  findings: Finding[];
}

/** Payout files hold bank accounts, so only their owner and their group may read them. */
const FILE_MODE = 0o640;

type PayoutContext = Pick<ReconcileContext, "payoutFolder">;

const stagingIn = (context: PayoutContext): string => join(context.payoutFolder, ".staged");
const staged = (context: PayoutContext, name: string): string =>
  join(stagingIn(context), `${name}.tmp`);

export const payoutReference = (run: number): string => `SG${String(run).padStart(6, "0")}`;

/** Where a run keeps its own copy of a payout file, which stays when the file has been collected. */
export function keptCopyOf(reportsFolder: string, run: number, name: string): string {
  return join(reportsFolder, String(run), "published", name);
}

/** Whether this file is still in the hidden folder, waiting to be published. */
export function isUnpublished(payoutFolder: string, name: string): boolean {
  return existsSync(staged({ payoutFolder }, name));
}

/** Returns a function that gives a merchant's account, or the reason why it has no usable one. */
async function accountFinder(context: RunContext): Promise<(merchant: string) => Account | string> {
  const { accounts: name = "", encoding = "utf-8" } = context.config.payouts.zengin ?? {};
  const path = resolve(context.loaded.directory, name);
  try {
    const accounts = await readAccounts(context.duckdb, path, encoding);
    return (merchant) => {
      const account = accounts.get(merchant) ?? new ReadError("the merchant is not listed");
      return account instanceof ReadError ? withLocation(name, account) : account;
    };
  } catch (error) {
    const cause = withLocation(name, asReadError(error, path));
    return () => cause;
  }
}

function noAccount(
  { day }: RunContext,
  { merchant, currency, carried }: Payout,
  cause: string,
): Finding {
  const summary = `${showMoney(carried, currency)} cannot be paid out: ${cause}`;
  const key = { kind: "other", subject: merchant, part: "", class: "no_payout_account" } as const;
  return {
    ...key,
    fingerprint: String(carried),
    summary,
    day,
    merchant,
    amount: carried,
    currency,
    // The case takes no decision: the balance stays owed, so paying it by hand would pay it twice.
    decisions: [],
  };
}

export function writeSales(
  duckdb: DuckDb,
  file: string,
  view: "payables" | "withheld",
): Promise<void> {
  const query = `SELECT id AS transactionSn, merchant AS merchantId, day, currency, payable AS amount
    FROM ${view}`;
  const columns = {
    transactionSn: "text",
    merchantId: "text",
    day: "count",
    currency: "count",
    amount: "money",
  } as const;
  return writeCsv(duckdb, file, query, columns, "program");
}

export async function stagePayouts(context: RunContext): Promise<StagedPayouts> {
  const { duckdb, config, day } = context;
  const { zengin, feePpm } = config.payouts;
  const withheld = await definePayables(context);
  const due = await dueToMerchants(duckdb, context.db);
  const accountOf = zengin && due.length > 0 ? await accountFinder(context) : undefined;
  const planned = due.map((each) => {
    const account = each.currency === "JPY" ? accountOf?.(each.merchant) : undefined;
    return { account, payout: payoutOf(each, feePpm, typeof account !== "string") };
  });
  const payouts = planned.map(({ payout }) => payout);
  const findings = planned.flatMap(({ account, payout }) =>
    typeof account === "string" && payout.carried > 0 ? [noAccount(context, payout, account)] : [],
  );
  const transfers = planned.flatMap(({ account, payout: { amount } }) =>
    typeof account === "object" && amount > 0 ? [{ account, amount }] : [],
  );

  await rm(stagingIn(context), { recursive: true, force: true });
  await mkdir(stagingIn(context), { recursive: true, mode: 0o700 });
  const reference = payoutReference(context.id);
  const files: string[] = [];
  const stage = (ending: string, beginning = "payout"): string => {
    files.push(`${beginning}-${day}-${reference}${ending}`);
    return staged(context, files.at(-1) ?? "");
  };

  if (payouts.some((payout) => payout.payments > 0)) {
    await writeSales(duckdb, stage(".sales.csv"), "payables");
  }
  // This file must not be paid, so its name does not match the `payout-*` that gets collected.
  if (withheld.length > 0) await writeSales(duckdb, stage(".csv", "withheld"), "withheld");
  const paid = payouts.filter((payout) => payout.amount > 0);
  if (paid.length > 0) {
    const rows = paid.map((payout) => ({ ...payout, reference, merchantId: payout.merchant }));
    const columns = {
      reference: "text",
      merchantId: "text",
      currency: "text",
      amount: "money",
    } as const;
    await writeRowsCsv(duckdb, stage(".transfers.csv"), [rows], columns, "program");
  }
  if (zengin !== undefined && transfers.length > 0) {
    const transferDay = nextBankDay(latest([day, dayAt(context.nowMs(), "Asia/Tokyo")]) ?? day);
    await writeFile(stage(".zengin.txt"), transferFile(zengin, transferDay, reference, transfers));
  }

  for (const name of files) {
    await chmod(staged(context, name), FILE_MODE);
    await flushToDisk(staged(context, name));
  }
  await flushToDisk(stagingIn(context));
  findings.push(...(await withheldFindings(context.db, withheld)));
  return { payouts, withheld, files, findings };
}

async function keepCopy(context: ReconcileContext, run: number, name: string): Promise<void> {
  const copy = keptCopyOf(context.reportsFolder, run, name);
  await mkdir(dirname(copy), { recursive: true, mode: 0o700 });
  await copyFile(staged(context, name), copy);
  await flushToDisk(copy);
}

export async function publishPayouts(
  context: ReconcileContext,
  { id, payout }: Run,
): Promise<void> {
  const waiting = payout.files.filter((name) => isUnpublished(context.payoutFolder, name));
  // A dry run's reports can be kept, and must hold nothing that could be sent to a bank.
  if (!context.dryRun) for (const name of waiting) await keepCopy(context, id, name);
  for (const name of waiting) await rename(staged(context, name), join(context.payoutFolder, name));
  if (waiting.length > 0) await flushToDisk(context.payoutFolder);
  await rm(stagingIn(context), { recursive: true, force: true });
}
