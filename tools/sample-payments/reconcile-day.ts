// Reconciles the demo shop's day: it writes the day's files, and runs `surgegate reconcile` on
// them.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { stringify } from "yaml";
import { runForJson } from "../programs/surgegate.ts";
import type { Payment } from "../demo-shop/payments.ts";
import type { Comparison } from "./compare.ts";
import { type ShopDay, writeShopDay } from "./shop-day.ts";

export interface ShopSales {
  config: string;
  /** The ledger's data folder. The ledger must have booked every grant. */
  dataDir: string;
  seed: number;
  payments: Payment[];
}

/** Writes the day's files with planted faults, and returns the arguments that reconcile them. */
export async function deliverFiles(sales: ShopSales): Promise<Pick<ShopDay, "args" | "compare">> {
  const { config, dataDir, seed } = sales;
  const payments = sales.payments.map(({ campaign, rewardOutcome, rewardAmount, ...payment }) =>
    campaign === null || rewardOutcome === null
      ? payment
      : { ...payment, campaign, rewardOutcome, rewardAmount },
  );
  const day = await writeShopDay(join(dataDir, "files"), seed, payments);
  const overlay = join(dataDir, "sources.yaml");
  await writeFile(overlay, stringify({ reconcile: day.reconcile }));

  const where = ["--config", config, "--overlay", overlay, "--data", dataDir];
  return { ...day, args: ["reconcile", "--json", ...where, ...day.args] };
}

/** Compares the planted faults with what a run finds. */
export async function reconcileDay(sales: ShopSales, signal: AbortSignal): Promise<Comparison> {
  const files = await deliverFiles(sales);
  return files.compare(await runForJson(files.args, signal));
}
