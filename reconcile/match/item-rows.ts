// Adds up the rows of one file that are parts of one sale or refund. It runs on the stored rows as
// well as the new ones, so setting `itemRows` also mends the files that were read without it.
import type { ReconcileConfig } from "../../contracts/config/reconcile.ts";
import { type DuckDb, literals } from "../duckdb.ts";
import { ROW_COLUMNS } from "../read/rows.ts";
import { rewriteFiles } from "./rewrite-files.ts";

/** Rows that differ in any of these are not parts of one sale or refund. */
const KEYS = "file_no id refund_id bank_reference batch merchant currency status".split(" ");

/** The SQL for a merged row's column. It gets the time of its earliest part. */
function mergedColumn(name: string, type: string): string {
  if (KEYS.includes(name)) return name;
  if (name === "amount" || name === "fee") return `CAST(sum(${name}) AS ${type}) AS ${name}`;
  if (name === "second_of_day") {
    return `CAST(min(epoch(day) + second_of_day) % 86400 AS ${type}) AS ${name}`;
  }
  return `min(${name}) AS ${name}`;
}

/** Returns the files of records, with each one that has such rows replaced. */
export async function withItemRowsMerged(
  duckdb: DuckDb,
  files: string[],
  { sources }: ReconcileConfig,
): Promise<string[]> {
  // A processor lists a payment that was captured in parts, or in part, on several rows.
  const feeds = Object.entries(sources)
    .filter(([, it]) => ("itemRows" in it ? it.itemRows : ["stripe", "adyen"].includes(it.format)))
    .map(([name, { format }]) => `${name} ${format}`);
  if (feeds.length === 0) return files;

  const isItem = `feed IN (${literals(feeds)}) AND status <> 'ignored'`;
  // Each refund in a processor's report has an id, so a negative row with none reduces its sale.
  const isRefund = "amount < 0 AND refund_id IS NULL AND is_fee_final IS NULL";
  const columns = Object.entries(ROW_COLUMNS).map(([name, type]) => mergedColumn(name, type));
  return rewriteFiles(duckdb, files, {
    name: "merged",
    ifAnyRow: isItem,
    query: (from) => `
      SELECT ${columns.join(", ")} ${from} WHERE ${isItem} GROUP BY ${KEYS.join(", ")}, ${isRefund}
      UNION ALL SELECT * ${from} WHERE NOT (${isItem})`,
  });
}
