import { mkdtempDisposable, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "yaml";
import { describeComparison } from "../sample-payments/compare.ts";
import { reconcileDay } from "../sample-payments/reconcile-day.ts";
import { findEnvoy } from "../programs/envoy.ts";
import { findRedis } from "../programs/redis.ts";
import { planGiveaway } from "./giveaway.ts";
import { PROTECTED_FOLDER, runProtected, runUnprotected, type Stage } from "./runs.ts";
import { compareRuns, promisesBrokenIn } from "./report.ts";

export interface DemoOptions extends Pick<Stage, "say" | "signal"> {
  seed: number;
}

/** Plays the giveaway twice, and says what happened. Resolves to whether every promise was kept. */
export async function runDemo({ seed, ...options }: DemoOptions): Promise<boolean> {
  const { say } = options;
  await Promise.all([findEnvoy(), findRedis()]);
  await using folder = await mkdtempDisposable(join(tmpdir(), "surgegate-demo-"));
  const giveaway = planGiveaway(seed);
  const config = join(folder.path, "surgegate.yaml");
  await writeFile(config, stringify(giveaway.config));
  const stage = { ...options, giveaway, config, folder: folder.path };

  say("A shop gives 20% cashback, and one purchase in 40 is free. The offer goes viral, and a");
  say("crowd asks for three times what the shop can serve. Ordinary payments go on beside it.");
  say("\nUnprotected: no line, and a budget that is read, then written.");
  const unprotected = await runUnprotected(stage);
  say("\nProtected: the same crowd, through the waiting room and Envoy.");
  const guarded = await runProtected(stage);
  say(`\n${compareRuns(unprotected, guarded, giveaway.budget)}\n`);

  say("That night, the bank and the merchants send their files, with faults planted in them.");
  const dataDir = join(folder.path, PROTECTED_FOLDER);
  const { payments } = guarded;
  const night = await reconcileDay({ config, dataDir, seed, payments }, options.signal);
  say(`Reconciling ${payments.length} payments ${describeComparison(night)}.\n`);

  const broken = promisesBrokenIn(guarded, giveaway.budget);
  if (!night.isExact) broken.push("Broken: reconciliation did not find exactly what was planted.");
  say(broken.length === 0 ? "Every promise was kept." : broken.join("\n"));
  return broken.length === 0;
}
