// The demo shop's own day, as a bank and its merchants would report it.
import { resolve } from "node:path";
import type { ReconcileInput } from "../../contracts/config/reconcile.ts";
import { addDays, dayAt } from "../../reconcile/index.ts";
import { seededRandom } from "../shared/random.ts";
import { compareFindings, type Comparison } from "./compare.ts";
import { reconcileSection } from "./config.ts";
import { SampleDay, type Fault, type ShopPayment } from "./sample-day.ts";
import { plantInRecords } from "./faults.ts";
import { TIME_ZONE, writeDayFiles } from "./files.ts";

export interface ShopDay {
  /** The config's `reconcile:` section. Its paths are absolute. */
  reconcile: ReconcileInput;
  /** For `surgegate reconcile`, beside `--config`, `--data` and `--json`. */
  args: string[];
  planted: Fault[];
  /** Takes the parsed output of `surgegate reconcile --json`. */
  compare(printed: unknown): Comparison;
}

/**
 * Writes the platform's export, bank files and journals for these yen payments, with planted faults.
 * A few faults need sales of their own, which have ids that start with X and no rewards.
 */
export async function writeShopDay(
  folder: string,
  seed: number,
  payments: readonly ShopPayment[],
): Promise<ShopDay> {
  const newestFirst = payments.toSorted((a, b) => Date.parse(b.paidAt) - Date.parse(a.paidAt));
  const day = dayAt(Date.parse(newestFirst[0]?.paidAt ?? new Date().toISOString()), TIME_ZONE);
  const sample = new SampleDay(day, seededRandom(seed), newestFirst);
  plantInRecords(sample);
  await writeDayFiles(folder, sample);
  return {
    // The payments may begin before midnight.
    reconcile: { ...reconcileSection(resolve(folder)), firstDay: addDays(day, -1) },
    args: ["--day", day],
    planted: sample.planted,
    compare: (printed) => compareFindings(sample.planted, printed),
  };
}
