// Works out which days and merchants a file covers, and whether it is complete for them. Only a
// complete journal proves that a sale which it lacks never reached the merchant.
import type { Source } from "../../contracts/config/reconcile-sources.ts";
import { type Day, earliest, latest } from "../days.ts";
import { type DuckDb, parquet } from "../duckdb.ts";
import type { Control } from "./control-file.ts";
import type { FoundFile } from "./find-files.ts";
import { ReadError } from "./read-error.ts";
import type { BatchAccount, Page, ReadFile } from "./rows.ts";

export interface Coverage {
  days: Day[];
  /** Empty unless it is a journal. */
  merchants: string[];
  isComplete: boolean;
  /** The pages of split statements that a bank's file holds. Their days are not in `days`. */
  pages?: Page[];
  /** The batches in a processor's report, if it names their merchant accounts. */
  batchAccounts?: BatchAccount[];
}

export interface Extent extends Coverage {
  /** The first of the days that it has rows for or covers. Undefined if there are none. */
  firstDay?: Day;
  lastDay?: Day;
}

export interface Claims {
  found: Pick<FoundFile, "day" | "merchant" | "isOnlyOne">;
  control?: Control;
  /** The days that a query covered whole. */
  queriedDays?: Day[];
}

/** The days that these files of a bank report whole. A split statement needs all of its pages. */
export function reportedDays(files: readonly Coverage[]): Day[] {
  const pages = files.flatMap((file) => file.pages ?? []);
  const ofStatements = pages
    .filter((page) => page.isLast)
    .flatMap((last) => {
      const own = pages.filter((page) => page.keys.some((key) => last.keys.includes(key)));
      const numbers = new Set(own.map((page) => page.number).filter((it) => it <= last.number));
      return numbers.size === last.number ? own.flatMap((page) => page.days) : [];
    });
  return [...files.flatMap((file) => file.days), ...ofStatements];
}

async function distinct(duckdb: DuckDb, rows: string, column: string): Promise<string[]> {
  const query = `SELECT DISTINCT ${column} AS value FROM ${parquet([rows])} WHERE value IS NOT NULL`;
  return (await duckdb.all<{ value: string }>(query)).map((row) => row.value).sort();
}

/** Refuses an earlier day's file, or another merchant's, that was sent under this file's name. */
function checkClaim(what: string, claimed: string[] | undefined, present: string[]): void {
  if (claimed === undefined || present.length === 0) return;
  if (present.some((value) => claimed.includes(value))) return;
  throw new ReadError(`it is sent for ${what} ${claimed[0]}, but its rows are of ${present[0]}`);
}

export async function extentOf(
  duckdb: DuckDb,
  read: ReadFile,
  source: Source,
  { found, control, queriedDays }: Claims,
): Promise<Extent> {
  const rowDays = await distinct(duckdb, read.rows, "day");
  const claimedDays =
    queriedDays ?? control?.days ?? (found.day === undefined ? undefined : [found.day]);
  const allDays = [...new Set([...rowDays, ...read.days, ...(claimedDays ?? [])])];
  const span = { firstDay: earliest(allDays), lastDay: latest(allDays) };
  if (source.side === "bank") {
    const { wholeDays, pages, batchAccounts } = read;
    // A file that only has a day in its name may still be a page, or a report made during that day.
    const isQuietDay = rowDays.length + read.days.length === 0 && read.format === "camt.053";
    const days =
      wholeDays === undefined || isQuietDay ? allDays : [...wholeDays, ...(control?.days ?? [])];
    return { ...span, days, pages, batchAccounts, merchants: [], isComplete: false };
  }

  if (queriedDays === undefined) checkClaim("the day", claimedDays, rowDays);
  const days = claimedDays ?? rowDays;
  if (source.side === "platform") return { ...span, days, merchants: [], isComplete: false };

  const named = source.defaults.merchantId ?? found.merchant;
  const claimedMerchants = control?.merchants ?? (named === undefined ? undefined : [named]);
  const rowMerchants = await distinct(duckdb, read.rows, "merchant");
  checkClaim("the merchant", claimedMerchants, rowMerchants);

  const isWhole = read.hasTrailer || source.complete === "onArrival";
  const isComplete =
    control !== undefined || (isWhole && found.isOnlyOne && found.day !== undefined);
  return { ...span, days, merchants: claimedMerchants ?? rowMerchants, isComplete };
}
