// Finds the bank account for each merchant's payout, and opens a case where there is none.
import { resolve } from "node:path";
import { showMoney } from "../../contracts/money.ts";
import type { Finding } from "../desk/case-updates.ts";
import { asReadError, ReadError, withLocation } from "../read/read-error.ts";
import type { RunContext } from "../run/context.ts";
import { type Account, readAccounts } from "./accounts.ts";
import type { Payout } from "../desk/tables.ts";

/** Returns a function that gives a merchant's account, or the reason why it has no usable one. */
export async function accountFinder(
  context: RunContext,
): Promise<(merchant: string) => Account | string> {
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

export function noAccountFinding(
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
