// A purchase on django-oscar, and how many of them the shop can take with nothing in front of it.
import { readFileSync } from "node:fs";
import { invariant } from "../../../contracts/errors.ts";
import { stockAppFile } from "../../stock-apps/files.ts";
import { cpuSeconds } from "../../programs/usage.ts";
import { LoadStats } from "../../rehearsal/load-stats.ts";
import { parseScript } from "../../rehearsal/script/parse.ts";
import type { Script } from "../../rehearsal/script/schema.ts";
import { ScriptVisitor } from "../../rehearsal/script/script-visitor.ts";
import { SiteClient } from "../../rehearsal/site-client.ts";

const VISIT_FILE = stockAppFile("oscar-visit.yaml");
const PURCHASES = { toWarmUp: 5, toTime: 25 };

export function readVisit(): Script {
  return parseScript(VISIT_FILE, readFileSync(VISIT_FILE, "utf8"), {});
}

/** Purchases for each second of the worker's CPU time, so that waiting for a core does not count. */
export async function measureCapacity(
  url: string,
  workerPid: number,
  signal: AbortSignal,
): Promise<number> {
  const [script, stats, site] = [readVisit(), new LoadStats(), new SiteClient(url)];
  const context = { site, stats, pause: () => Promise.resolve(!signal.aborted) };
  const plan = { number: 0, userId: "", amount: 0, atMs: 0, pausesMs: [], isNoShow: false };
  async function secondsFor(purchases: number): Promise<number> {
    const before = cpuSeconds(workerPid);
    for (let done = 0; done < purchases; done += 1) {
      await new ScriptVisitor(plan, script, context).run();
    }
    return cpuSeconds(workerPid) - before;
  }
  await secondsFor(PURCHASES.toWarmUp);
  const seconds = await secondsFor(PURCHASES.toTime);
  await site.close();
  const { gaveUp, failures } = stats.summary();
  invariant(
    gaveUp === 0,
    `every visit to the unguarded shop succeeds: ${JSON.stringify(failures)}`,
  );
  return PURCHASES.toTime / seconds;
}
