// Ends a day of the demo shop as a night would: files arrive, and `surgegate reconcile` runs.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { stringify } from "yaml";
import { packageFile } from "../service/package-file.ts";
import type { Comparison } from "./books/compare.ts";
import { writeShopDay } from "./books/index.ts";
import type { Payment } from "./shop/payments.ts";

export interface Day {
  config: string;
  /** The ledger's. It must have booked every grant. */
  dataDir: string;
  seed: number;
  payments: Payment[];
  signal: AbortSignal;
}

/** Plants faults in the bank's and the merchants' files, and compares them with what is found. */
export async function reconcileDay(day: Day): Promise<Comparison> {
  const { config, dataDir, seed, signal } = day;
  const payments = day.payments.map(({ campaign, rewardOutcome, rewardAmount, ...payment }) =>
    campaign === null || rewardOutcome === null
      ? payment
      : { ...payment, campaign, rewardOutcome, rewardAmount },
  );
  const files = await writeShopDay(join(dataDir, "files"), seed, payments);
  const overlay = join(dataDir, "sources.yaml");
  await writeFile(overlay, stringify({ reconcile: files.reconcile }));

  const args = ["--config", config, "--overlay", overlay, "--data", dataDir, ...files.args];
  const command = [packageFile("bin/surgegate.js"), "reconcile", "--json", ...args];
  const { stdout } = await execa(process.execPath, command, { cancelSignal: signal });
  return files.compare(JSON.parse(stdout));
}

export function describeComparison({ found, missed, unexpected }: Comparison): string {
  const planted = found.length + missed.length;
  return `found ${found.length} of the ${planted} planted faults, and ${unexpected.length} others`;
}
