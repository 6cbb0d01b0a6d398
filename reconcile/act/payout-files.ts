// Writes payout files to a hidden folder before a run commits, and moves them to the payouts folder
// after it. A file therefore appears only for a committed run, and never appears again after a
// crash.
import { existsSync } from "node:fs";
import { chmod, copyFile, mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Run } from "../../contracts/messages/reconcile.ts";
import type { Finding } from "../desk/case-updates.ts";
import { dayAt, latest } from "../days.ts";
import type { DuckDb } from "../duckdb.ts";
import { flushToDisk } from "../flush-to-disk.ts";
import { writeCsv, writeRowsCsv } from "../report/csv.ts";
import { definePayables } from "../restore/payables.ts";
import { withheldFindings } from "../restore/withheld.ts";
import type { RunContext, ReconcileContext } from "../run/context.ts";
import { accountFinder, noAccountFinding } from "./account-finder.ts";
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

const stagingFolder = (context: PayoutContext): string => join(context.payoutFolder, ".staged");
const stagedPath = (context: PayoutContext, name: string): string =>
  join(stagingFolder(context), `${name}.tmp`);

export const payoutReference = (run: number): string => `SG${String(run).padStart(6, "0")}`;

/** Where a run keeps its own copy of a payout file, which stays when the file has been collected. */
export function keptCopyOf(reportsFolder: string, run: number, name: string): string {
  return join(reportsFolder, String(run), "published", name);
}

/** Whether this file is still in the hidden folder, waiting to be published. */
export function isUnpublished(payoutFolder: string, name: string): boolean {
  return existsSync(stagedPath({ payoutFolder }, name));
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
    typeof account === "string" && payout.carried > 0
      ? [noAccountFinding(context, payout, account)]
      : [],
  );
  const transfers = planned.flatMap(({ account, payout: { amount } }) =>
    typeof account === "object" && amount > 0 ? [{ account, amount }] : [],
  );

  await rm(stagingFolder(context), { recursive: true, force: true });
  await mkdir(stagingFolder(context), { recursive: true, mode: 0o700 });
  const reference = payoutReference(context.id);
  const files: string[] = [];
  const stage = (ending: string, beginning = "payout"): string => {
    const name = `${beginning}-${day}-${reference}${ending}`;
    files.push(name);
    return stagedPath(context, name);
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
    await chmod(stagedPath(context, name), FILE_MODE);
    await flushToDisk(stagedPath(context, name));
  }
  await flushToDisk(stagingFolder(context));
  findings.push(...(await withheldFindings(context.db, withheld)));
  return { payouts, withheld, files, findings };
}

async function keepCopy(context: ReconcileContext, run: number, name: string): Promise<void> {
  const copy = keptCopyOf(context.reportsFolder, run, name);
  await mkdir(dirname(copy), { recursive: true, mode: 0o700 });
  await copyFile(stagedPath(context, name), copy);
  await flushToDisk(copy);
}

export async function publishPayouts(
  context: ReconcileContext,
  { id, payout }: Run,
): Promise<void> {
  const waiting = payout.files.filter((name) => isUnpublished(context.payoutFolder, name));
  // A dry run's reports can be kept, and must hold nothing that could be sent to a bank.
  if (!context.dryRun) for (const name of waiting) await keepCopy(context, id, name);
  for (const name of waiting) {
    await rename(stagedPath(context, name), join(context.payoutFolder, name));
  }
  if (waiting.length > 0) await flushToDisk(context.payoutFolder);
  await rm(stagingFolder(context), { recursive: true, force: true });
}
