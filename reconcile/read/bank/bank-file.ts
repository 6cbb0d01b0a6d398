// The result that the Zengin and camt readers share, and its conversion to the lake's rows.
import { showMoney } from "../../../contracts/money.ts";
import type { Day } from "../../days.ts";
import type { DuckDb } from "../../duckdb.ts";
import { addTo, sumOf } from "../../money.ts";
import { ReadError } from "../read-error.ts";
import {
  type Figures,
  type Origin,
  originColumns,
  type Page,
  type ReadFile,
  ROW_COLUMNS,
  selectRows,
  type Statement,
} from "../rows.ts";

export interface BankLine {
  line: number;
  /** The texts that may hold the payment's reference, the likeliest first. */
  texts: string[];
  account: string;
  entry: string;
  /** Before fees: the account moved by `amount - fee`. */
  amount: number;
  fee?: number;
  currency: string;
  day: Day;
  status: "completed" | "pending" | "failed";
  /** These three tie a camt entry to its details in another file. See `ROW_COLUMNS`. */
  booking?: string;
  isLump?: boolean;
  message?: string;
}

export interface BankFile extends Figures {
  lines: BankLine[];
  days: Day[];
  wholeDays?: Day[];
  pages?: Page[];
  statements: Statement[];
  /** The last statement seen so far for each account and currency. */
  lastStatements: Map<string, Statement>;
}

export function emptyBankFile(format: string): BankFile {
  const figures = { format, records: 0, credits: {}, debits: {}, fees: {}, failures: [] };
  return { ...figures, lines: [], days: [], statements: [], lastStatements: new Map() };
}

export function countMovement(file: BankFile, currency: string, amount: number): void {
  if (amount !== 0) addTo(amount > 0 ? file.credits : file.debits, currency, Math.abs(amount));
}

/** Checks a statement against its own movements, and against the one before it in the file. */
export function addStatement(file: BankFile, next: Statement, moved: number, line: number): void {
  const show = (amount: number): string => showMoney(amount, next.currency);
  if (next.opening + moved !== next.closing) {
    const cause =
      `the balance check fails: it opens at ${show(next.opening)} and moves ${show(moved)}, ` +
      `but closes at ${show(next.closing)}`;
    file.failures.push(new ReadError(cause, line));
  }
  const account = `${next.account} ${next.currency}`;
  const before = file.lastStatements.get(account);
  file.lastStatements.set(account, next);
  const newestFirst = before !== undefined && before.firstDay > next.firstDay;
  const [older, newer] = newestFirst ? [next, before] : [before, next];
  // Each intraday report may start again from the day's opening balance.
  const isSameDayAgain =
    (older?.isInterim || newer.isInterim) && older !== undefined && newer.firstDay <= older.lastDay;
  if (older !== undefined && !isSameDayAgain && older.closing !== newer.opening) {
    const cause =
      `the balance chain breaks: one statement closes at ${show(older.closing)}, ` +
      `and the next opens at ${show(newer.opening)}`;
    file.failures.push(new ReadError(cause, line));
  }
  file.statements.push(next);
}

export interface ReferenceRules {
  reference?: string;
  ignore?: string;
}

function referenceOf({ texts, day, amount }: BankLine, pattern: RegExp | undefined): string {
  const match = texts.map((text) => pattern?.exec(text)).find(Boolean);
  if (match) return match[1] ?? match[0];
  return texts[0] ?? `${day} ${amount}`;
}

export async function saveBankFile(
  duckdb: DuckDb,
  { lines, lastStatements: _lastStatements, ...file }: BankFile,
  origin: Origin,
  rules: ReferenceRules,
): Promise<ReadFile> {
  const [reference, ignore] = [rules.reference, rules.ignore].map((pattern) =>
    pattern === undefined ? undefined : new RegExp(pattern, "u"),
  );
  const rows = lines.map((line) => ({
    ...line,
    id: referenceOf(line, reference),
    is_lump: line.isLump,
    note: line.texts.join(" / "),
    status: line.texts.some((text) => ignore?.test(text)) ? "ignored" : line.status,
  }));
  await duckdb.load("parsed_lines", ROW_COLUMNS, rows);

  const own = Object.fromEntries(Object.keys(ROW_COLUMNS).map((name) => [name, name]));
  const columns = selectRows({ ...own, ...originColumns(origin, "bank", file.format, "rowid") });
  return {
    ...file,
    rows: await duckdb.save("bank", `SELECT ${columns} FROM parsed_lines`),
    total: sumOf(lines.map((line) => line.amount)),
    hasTrailer: true,
  };
}
