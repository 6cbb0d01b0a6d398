// Finds problems with files: refused files, overdue files, and gaps between statements' balances.
import { showMoney } from "../../contracts/money.ts";
import type { Day } from "../days.ts";
import type { Finding } from "../desk/case-updates.ts";
import type { Statement } from "../read/rows.ts";
import type { Ingested, Refused } from "./ingest.ts";
import type { RunContext } from "./context.ts";
import { filesWhere } from "../desk/files.ts";

export function refusalFinding(
  context: RunContext,
  { name, cause, day, merchant }: Refused,
): Finding {
  const key = { kind: "other", subject: name, part: "", class: "refused_file" } as const;
  const { currency } = context.config;
  return {
    ...key,
    fingerprint: cause,
    summary: cause,
    day: day ?? context.day,
    merchant,
    currency,
    decisions: ["dismiss"],
  };
}

interface Overdue {
  class: string;
  /** The merchant, for a journal. */
  whose: string;
  day: Day;
  currency: string;
  count: number;
  amount: number;
}

/** Gives one finding for each overdue file, however many payments wait for it. */
async function missingFiles({ duckdb }: RunContext): Promise<Finding[]> {
  const overdue = await duckdb.all<Overdue>(`
    SELECT class, CASE class WHEN 'awaiting_journal' THEN merchant ELSE '' END AS whose, day, currency,
      count(*) AS count, sum(coalesce(amount, merchant_amount, bank_amount)) AS amount
    FROM results
    WHERE overdue AND class IN ('awaiting_journal', 'awaiting_platform', 'awaiting_bank')
    GROUP BY ALL ORDER BY ALL`);
  return overdue.map(({ class: waiting, whose, day, currency, count, amount }) => {
    const isJournal = waiting === "awaiting_journal";
    const other = waiting === "awaiting_bank" ? "bank file" : "platform export";
    const subject = `${isJournal ? `journal of ${whose}` : other} for ${day}`;
    const held = `${count} ${count === 1 ? "record waits" : "records wait"} for it (${showMoney(amount, currency)})`;
    return {
      kind: isJournal ? "journal" : "other",
      subject,
      part: currency,
      class: "missing_file",
      fingerprint: "",
      summary: `the ${subject} has not come; ${held}`,
      day,
      merchant: whose || null,
      amount,
      currency,
      decisions: isJournal ? ["pay", "dismiss"] : ["dismiss"],
    };
  });
}

/**
 * A statement that starts after all earlier ones have ended must open where one of them closed. The
 * pages and intraday reports of a day may arrive in any order, so any of them may be the first.
 */
function gapsIn(statements: Statement[]): Finding[] {
  const ordered = statements.toSorted((a, b) => a.firstDay.localeCompare(b.firstDay));
  const byFirstDay = Map.groupBy(statements, (it) => it.firstDay);
  let ending: Statement[] = [];
  return ordered.flatMap((next) => {
    const [last] = ending;
    const follows = ({ opening }: Statement): boolean =>
      ending.some((it) => it.closing === opening);
    const isGap =
      last !== undefined &&
      next.firstDay > last.lastDay &&
      !byFirstDay.get(next.firstDay)?.some(follows);
    if (last === undefined || next.lastDay > last.lastDay) ending = [next];
    else if (next.lastDay === last.lastDay) ending.unshift(next);
    if (!isGap) return [];

    const { account, currency, firstDay: day, opening } = next;
    const summary =
      `account ${account} closed ${last.lastDay} at ${showMoney(last.closing, currency)}, and opens ` +
      `${day} at ${showMoney(opening, currency)}: a statement is missing`;
    const key = {
      kind: "other",
      subject: account,
      part: `${day} ${currency}`,
      class: "balance_gap",
    } as const;
    const amount = opening - last.closing;
    return [
      {
        ...key,
        fingerprint: String(amount),
        summary,
        day,
        amount,
        currency,
        decisions: ["dismiss"],
      },
    ];
  });
}

export async function fileFindings(
  context: RunContext,
  { refused, fresh }: Ingested,
): Promise<Finding[]> {
  const stored = await filesWhere(context.db, "statements", "<>", "[]");
  const statements = [...stored, ...fresh].flatMap((file) => file.statements);
  const accounts = Map.groupBy(statements, (it) => `${it.account} ${it.currency}`);
  return [
    ...refused.map((file) => refusalFinding(context, file)),
    ...(await missingFiles(context)),
    ...[...accounts.values()].flatMap(gapsIn),
  ];
}
