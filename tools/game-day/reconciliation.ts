// Kills, freezes and reruns the day's reconciliation. It must have the effects of an undisturbed run.
import { glob, readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { invariant } from "../../contracts/errors.ts";
import { casePageSchema } from "../../contracts/messages/reconcile.ts";
import { readEvents } from "../shared/api.ts";
import { type Comparison, printedSchema } from "../sample-payments/compare.ts";
import { deliverFiles } from "../sample-payments/reconcile-day.ts";
import { runForJson, surgegateCommand } from "../programs/surgegate.ts";
import type { Payment } from "../demo-shop/payments.ts";
import type { Books, RunOptions } from "./deployment/deployment.ts";
import { OUTAGE_MS } from "./events.ts";
import type { Timeline } from "./timeline.ts";

/** The results of a reconciliation that people and banks act on. */
interface Effects {
  /** Each case and each reversal, as its class and subject, sorted. */
  findings: string[];
  paidOut: number;
}

export interface ReconciliationResult {
  /** The planted faults, compared with the findings of an undisturbed dry run. */
  comparison: Comparison;
  expected: Effects;
  /** What the audit desk, the ledger and the payout files hold after the last run. */
  actual: Effects;
  /** The number of runs that were killed before they had finished. */
  kills: number;
}

/** Freezes and kills a run when it logs the given steps. Returns false if it finished first. */
async function runAndKill(
  args: string[],
  steps: { freezeAt?: string; killAt: string },
  signal: AbortSignal,
): Promise<boolean> {
  const run = execa(...surgegateCommand(args), { cancelSignal: signal, reject: false });
  let wasSignalled = false;
  for await (const line of run.iterable({ from: "stderr" })) {
    if (steps.freezeAt !== undefined && line.endsWith(steps.freezeAt)) {
      run.kill("SIGSTOP");
      await sleep(OUTAGE_MS, undefined, { signal }).finally(() => run.kill("SIGCONT"));
    }
    if (!line.endsWith(steps.killAt)) continue;
    run.kill("SIGKILL");
    wasSignalled = true;
  }
  invariant(wasSignalled, `reconciliation announces "${steps.killAt}"`);
  return (await run).signal === "SIGKILL";
}

const findingNames = (findings: { class: string; subject?: string }[]): string[] =>
  findings.map((finding) => `${finding.class} ${finding.subject}`).toSorted();

function effectsOfDryRun(printed: unknown): Effects {
  const { runs } = printedSchema.parse(printed);
  return {
    findings: findingNames(runs.flatMap((run) => run.findings)),
    paidOut: runs.reduce((sum, run) => sum + (run.payout.sums.JPY ?? 0), 0),
  };
}

async function sumOfTransfers(dataDir: string): Promise<number> {
  let sum = 0;
  for await (const file of glob(join(dataDir, "reconcile/payouts/payout-*.transfers.csv"))) {
    const [, ...rows] = (await readFile(file, "utf8")).trim().split("\n");
    for (const row of rows) sum += Number(row.split(",").at(-1));
  }
  return sum;
}

async function effectsInBooks(deployment: Books, signal: AbortSignal): Promise<Effects> {
  const { dataDir } = deployment;
  const listing = ["reconcile", "cases", "--status", "all", "--json", "--data", dataDir];
  const { cases } = casePageSchema.parse(await runForJson(listing, signal));
  const reversals = (await readEvents(deployment.endpoint("ledger")))
    .filter((event) => event.type === "PaymentReversedEvent")
    .map((event) => ({ class: String(event.reason), subject: event.transaction_sn }));
  return {
    findings: findingNames([...cases, ...reversals]),
    paidOut: await sumOfTransfers(dataDir),
  };
}

export async function reconcileWithCrashes(
  deployment: Books,
  payments: Payment[],
  timeline: Timeline,
  { seed, signal }: RunOptions,
): Promise<ReconciliationResult> {
  const files = await deliverFiles({ ...deployment, seed, payments });
  const { args } = files;
  const dryRun = await timeline.record("reconcile the day in a dry run", () =>
    runForJson([...args, "--dry-run"], signal),
  );
  const diedBefore = await timeline.record("kill reconciliation before it commits", () =>
    runAndKill(args, { killAt: "preparing payouts" }, signal),
  );
  const diedAfter = await timeline.record("freeze it, then kill it after it commits", () =>
    runAndKill(args, { freezeAt: "matching", killAt: "posting to the ledger" }, signal),
  );
  await timeline.record("run it to the end", () => runForJson(args, signal));
  return {
    comparison: files.compare(dryRun),
    expected: effectsOfDryRun(dryRun),
    actual: await effectsInBooks(deployment, signal),
    kills: Number(diedBefore) + Number(diedAfter),
  };
}
