// Payout files are written out of sight before a run commits, and renamed into view after it. So a
// file appears only for a committed run, and only once, even if it was collected before a crash.
import { existsSync } from "node:fs";
import { chmod, mkdir, rename, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Run } from "../../contracts/messages/reconcile.ts";
import { showMoney } from "../../contracts/money.ts";
import type { Finding } from "../desk/casework.ts";
import { dayAt, latest } from "../days.ts";
import type { Duck } from "../duck.ts";
import { flushToDisk } from "../durable.ts";
import { asUnreadable } from "../read/read-file.ts";
import { located, Unreadable } from "../read/refusal.ts";
import { writeCsv, writeRowsCsv } from "../report/csv.ts";
import { definePayables } from "../restore/payables.ts";
import { type Withheld, withheldFindings } from "../restore/withheld.ts";
import type { Night, Workplace } from "../run/workplace.ts";
import { type Account, readAccounts } from "./accounts.ts";
import { dueToMerchants, type Payout, payoutOf } from "./payouts.ts";
import { nextBankDay, transferFile } from "./transfer-file.ts";

export interface StagedPayouts {
  payouts: Payout[];
  withheld: Withheld[];
  files: string[];
  findings: Finding[];
}

/** They hold bank accounts, and may appear in a shared folder. A collector can join the group. */
const FILE_MODE = 0o640;

type PayoutPlace = Pick<Workplace, "payoutFolder">;

const stagingIn = (place: PayoutPlace): string => join(place.payoutFolder, ".staged");
const staged = (place: PayoutPlace, name: string): string => join(stagingIn(place), `${name}.tmp`);

/** Whether a committed run has yet to rename this file into view. */
export function isUnpublished(payoutFolder: string, name: string): boolean {
  return existsSync(staged({ payoutFolder }, name));
}

/** Gives a merchant's account, or the reason why there is none. */
async function accountFinder(night: Night): Promise<(merchant: string) => Account | string> {
  const { accounts: name = "", encoding = "utf-8" } = night.config.payouts.zengin ?? {};
  const path = resolve(night.loaded.directory, name);
  try {
    const accounts = await readAccounts(night.duck, path, encoding);
    return (merchant) => {
      const account = accounts.get(merchant) ?? new Unreadable("the merchant is not listed");
      return account instanceof Unreadable ? located(name, account) : account;
    };
  } catch (error) {
    const cause = located(name, asUnreadable(error, path));
    return () => cause;
  }
}

function noAccount(
  { day }: Night,
  { merchant, currency, carried }: Payout,
  cause: string,
): Finding {
  const summary = `${showMoney(carried, currency)} cannot be paid out: ${cause}`;
  const key = { kind: "other", subject: merchant, part: "", class: "no_payout_account" } as const;
  return {
    ...key,
    mark: String(carried),
    summary,
    day,
    merchant,
    amount: carried,
    currency,
    // The balance stays owed, so a case that was dismissed as paid by hand would be paid again.
    decisions: [],
  };
}

function writeSales(duck: Duck, file: string, view: "payables" | "withheld"): Promise<void> {
  const query = `SELECT id AS transactionSn, merchant AS merchantId, day, currency, payable AS amount
    FROM ${view}`;
  const columns = {
    transactionSn: "text",
    merchantId: "text",
    day: "count",
    currency: "count",
    amount: "money",
  } as const;
  return writeCsv(duck, file, query, columns, "program");
}

export async function stagePayouts(night: Night): Promise<StagedPayouts> {
  const { duck, config, day } = night;
  const { zengin, feePpm } = config.payouts;
  const withheld = await definePayables(night);
  const due = await dueToMerchants(duck, night.db);
  const accountOf = zengin && due.length > 0 ? await accountFinder(night) : undefined;
  const planned = due.map((each) => {
    const account = each.currency === "JPY" ? accountOf?.(each.merchant) : undefined;
    return { account, payout: payoutOf(each, feePpm, typeof account !== "string") };
  });
  const payouts = planned.map(({ payout }) => payout);
  const findings = planned.flatMap(({ account, payout }) =>
    typeof account === "string" && payout.carried > 0 ? [noAccount(night, payout, account)] : [],
  );
  const transfers = planned.flatMap(({ account, payout: { amount } }) =>
    typeof account === "object" && amount > 0 ? [{ account, amount }] : [],
  );

  await rm(stagingIn(night), { recursive: true, force: true });
  await mkdir(stagingIn(night), { recursive: true, mode: 0o700 });
  const reference = `SG${String(night.id).padStart(6, "0")}`;
  const files: string[] = [];
  const stage = (ending: string, beginning = "payout"): string => {
    files.push(`${beginning}-${day}-${reference}${ending}`);
    return staged(night, files.at(-1) ?? "");
  };

  if (payouts.some((payout) => payout.payments > 0)) {
    await writeSales(duck, stage(".sales.csv"), "payables");
  }
  // Its name keeps it from whoever collects `payout-*`.
  if (withheld.length > 0) await writeSales(duck, stage(".csv", "withheld"), "withheld");
  const paid = payouts.filter((payout) => payout.amount > 0);
  if (paid.length > 0) {
    const rows = paid.map((payout) => ({ ...payout, reference, merchantId: payout.merchant }));
    const columns = {
      reference: "text",
      merchantId: "text",
      currency: "text",
      amount: "money",
    } as const;
    await writeRowsCsv(duck, stage(".transfers.csv"), [rows], columns, "program");
  }
  if (zengin !== undefined && transfers.length > 0) {
    const transferDay = nextBankDay(latest([day, dayAt(night.nowMs(), "Asia/Tokyo")]) ?? day);
    await writeFile(stage(".zengin.txt"), transferFile(zengin, transferDay, reference, transfers));
  }

  for (const name of files) {
    await chmod(staged(night, name), FILE_MODE);
    await flushToDisk(staged(night, name));
  }
  await flushToDisk(stagingIn(night));
  findings.push(...withheldFindings(night.db, withheld));
  return { payouts, withheld, files, findings };
}

export async function publishPayouts(place: Workplace, { payout }: Run): Promise<void> {
  const waiting = payout.files.filter((name) => isUnpublished(place.payoutFolder, name));
  for (const name of waiting) await rename(staged(place, name), join(place.payoutFolder, name));
  if (waiting.length > 0) await flushToDisk(place.payoutFolder);
  await rm(stagingIn(place), { recursive: true, force: true });
}
