// Money that lost runs may have paid, when their files are gone. No run pays it. Each merchant gets a
// case, so that a person compares it with the bank's records.
import { showMoney } from "../../contracts/money.ts";
import { type Day, latest } from "../days.ts";
import type { Finding } from "../desk/case-updates.ts";
import type { DeskDatabase } from "../desk/database.ts";
import { allRestores } from "../desk/restores.ts";
import { carriedBalances } from "../act/payouts.ts";

export interface Withheld {
  run: number;
  merchant: string;
  currency: string;
  /** Sales less refunds, before the fee. */
  amount: number;
  /** 0 for a balance that was carried at the time of the backup. */
  payments: number;
  day: Day;
}

/** The last day whose sales are withheld, if any are. */
export function withheldThrough(db: DeskDatabase): Day | undefined {
  return latest(allRestores(db).flatMap(({ closed }) => closed?.paidThrough ?? []));
}

/** A lost run may have paid or recovered any balance, so none is carried further. */
export function withholdBalances(db: DeskDatabase, run: number, day: Day): void {
  for (const { merchant, currency, carried } of carriedBalances(db)) {
    db.insert("withheld_payouts", { run, merchant, currency, amount: carried, payments: 0, day });
    const nothing = { payments: 0, sales: 0, fee: 0, amount: 0, carried: 0 };
    db.insert("payouts", { run, merchant, currency, brought: carried, ...nothing });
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
  return { ...key, mark: "", summary, day, merchant, amount, currency, decisions: ["dismiss"] };
}

/** Every run finds these again, so each case stays open until a person dismisses it. */
export function withheldFindings(db: DeskDatabase, tonight: Withheld[]): Finding[] {
  return [...db.all<Withheld>("SELECT * FROM withheld_payouts"), ...tonight].map(findingOf);
}
