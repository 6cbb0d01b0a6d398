import { mkdtempDisposable, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "yaml";
import { describeComparison } from "../sample-payments/compare.ts";
import { reconcileDay } from "../sample-payments/reconcile-day.ts";
import { findEnvoy } from "../programs/envoy.ts";
import { findRedis } from "../programs/redis.ts";
import { planGiveaway } from "./giveaway.ts";
import { PROTECTED_FOLDER, runProtected, runUnprotected, type RunOptions } from "./runs.ts";
import { compareRuns, promisesBrokenIn } from "./report.ts";

export interface DemoOptions extends Pick<RunOptions, "log" | "signal"> {
  seed: number;
}

/** Runs the giveaway without and with Surgegate. Resolves to whether every promise was kept. */
export async function runDemo({ seed, ...options }: DemoOptions): Promise<boolean> {
  const { log } = options;
  await Promise.all([findEnvoy(), findRedis()]);
  await using folder = await mkdtempDisposable(join(tmpdir(), "surgegate-demo-"));
  const giveaway = planGiveaway(seed);
  const config = join(folder.path, "surgegate.yaml");
  await writeFile(config, stringify(giveaway.config));
  const runOptions = { ...options, giveaway, config, folder: folder.path };

  log("A shop gives 20% cashback, and one purchase in 40 is free. The offer goes viral, and a");
  log("crowd asks for three times what the shop can serve. Ordinary payments go on beside it.");
  log("\nUnprotected: no line, and a budget that is read, then written.");
  const unprotected = await runUnprotected(runOptions);
  log("\nProtected: the same crowd, through the waiting room and Envoy.");
  const protectedRun = await runProtected(runOptions);
  log(`\n${compareRuns(unprotected, protectedRun, giveaway.budget)}\n`);

  log("That night, the bank and the merchants send their files, with faults planted in them.");
  const dataDir = join(folder.path, PROTECTED_FOLDER);
  const { payments } = protectedRun;
  const reconciliation = await reconcileDay({ config, dataDir, seed, payments }, options.signal);
  log(`Reconciling ${payments.length} payments ${describeComparison(reconciliation)}.\n`);

  const broken = promisesBrokenIn(protectedRun, giveaway.budget);
  if (!reconciliation.isExact)
    broken.push("Broken: reconciliation did not find exactly what was planted.");
  log(broken.length === 0 ? "Every promise was kept." : broken.join("\n"));
  return broken.length === 0;
}
