// Withholds money that runs lost in a restore may have paid, when their payout files are gone. Each
// merchant gets a case, so that a person compares the amount with the bank's records.
import { showMoney } from "../../contracts/money.ts";
import { type Day, latest } from "../days.ts";
import type { Finding } from "../desk/case-updates.ts";
import type { DeskDatabase } from "../desk/database.ts";
import { allRestores } from "../desk/restores.ts";
import { carriedBalances } from "../act/payouts.ts";
import type { Withheld } from "../desk/tables.ts";

/** The last day whose sales are withheld, if any are. */
export async function withheldThrough(db: DeskDatabase): Promise<Day | undefined> {
  return latest((await allRestores(db)).flatMap(({ closed }) => closed?.paidThrough ?? []));
}

/** A lost run may have paid or recovered any balance, so none is carried further. */
export async function withholdBalances(db: DeskDatabase, run: number, day: Day): Promise<void> {
  for (const { merchant, currency, carried } of await carriedBalances(db)) {
    const withheld = { run, merchant, currency, amount: carried, payments: 0, day };
    await db.insertInto("withheld_payouts").values(withheld).execute();
    const nothing = { payments: 0, sales: 0, fee: 0, amount: 0, carried: 0 };
    const payout = { run, merchant, currency, brought: carried, ...nothing };
    await db.insertInto("payouts").values(payout).execute();
  }
}

function findingOf({ run, merchant, currency, amount, payments, day }: Withheld): Finding {
  const what =
    payments === 0
      ? "carried at the time of the backup"
      : `for ${payments} sales and refunds up to ${day}`;
  const summary = `${showMoney(amount, currency)} ${what} was not paid out, because a run that a restore lost may have paid it`;
  const key = {
    kind: "other",
    subject: merchant,
    part: `${run} ${currency}`,
    class: "withheld_payout",
  } as const;
  return {
    ...key,
    fingerprint: "",
    summary,
    day,
    merchant,
    amount,
    currency,
    decisions: ["dismiss"],
  };
}

/** Every run finds these again, so each case stays open until a person dismisses it. */
export async function withheldFindings(
  db: DeskDatabase,
  ofThisRun: Withheld[],
): Promise<Finding[]> {
  const earlier = await db.selectFrom("withheld_payouts").selectAll().execute();
  return [...earlier, ...ofThisRun].map(findingOf);
}
