// What happens during the surge on django-oscar, in order.
import { setTimeout as sleep } from "node:timers/promises";
import { type LedgerEvent, readEvents } from "../../shared/api.ts";
import { exhaustBudget, restart } from "../events.ts";
import type { Timeline } from "../timeline.ts";
import type { Checkout } from "./checkout.ts";
import { type Crowds, HOARDING_SECONDS } from "./crowds.ts";
import type { Installation } from "./installation.ts";
import {
  backUp,
  checkInstallation,
  replaceEnvoys,
  replaceServices,
  restore,
} from "./procedures.ts";

const SECONDS = {
  onEarlierRelease: 50,
  forLaneToApply: 5,
  beforeBackup: 10,
  inGap: 20,
  /** From the upgrade. It is the time that the admitter is allowed for learning a backend. */
  toLearn: 120,
  steady: 100,
  afterClosing: 5,
};

export interface Surge {
  installation: Installation;
  crowds: Crowds;
  checkout: Checkout;
  timeline: Timeline;
  signal: AbortSignal;
}

/** Times are in seconds since the load began. */
export interface Milestones {
  /** When the earlier release's Worker was told to stop, and when the new one was listening. */
  workerStoppedAt: number;
  upgradedAt: number;
  steady: { from: number; to: number };
  /** When the campaign was first seen to be closed, in ISO 8601. */
  closedAt: string;
  /** The ledger's events, as a consumer had read them by each of these moments. */
  eventsBefore: Record<"upgrade" | "backup" | "restore", LedgerEvent[]>;
}

/** Refunds some orders whose rewards have been credited, and returns the events after that. */
async function refundAndReadEvents({
  installation,
  checkout,
  signal,
}: Surge): Promise<LedgerEvent[]> {
  const ledger = installation.endpoint("ledger");
  const credits = (await readEvents(ledger)).filter(({ type }) => type === "RewardCreditedEvent");
  await checkout.refundSome(new Set(credits.map((credit) => credit.transaction_sn)), signal);
  return readEvents(ledger);
}

export async function runEvents(surge: Surge): Promise<Milestones> {
  const { installation, crowds, timeline, signal } = surge;
  const wait = (seconds: number): Promise<void> =>
    sleep(Math.max(0, 1000 * seconds), undefined, { signal });

  crowds.start("guests");
  await wait(SECONDS.onEarlierRelease);
  const beforeUpgrade = await refundAndReadEvents(surge);
  await timeline.record("upgrade the services", () => replaceServices(installation));
  await timeline.record("upgrade each Envoy", () => replaceEnvoys(installation));
  const workerStoppedAt = timeline.now();
  await timeline.record("upgrade the Worker", () => restart(installation.parts.edge));
  const upgradedAt = timeline.now();
  crowds.startNamingOrigin();
  await timeline.record("run status, doctor and ledger verify", () =>
    checkInstallation(installation, signal),
  );

  await timeline.record("add a lane, which members then join", async () => {
    await installation.updateConfig({ hasLane: true });
    await wait(SECONDS.forLaneToApply);
    crowds.start("members");
  });
  await timeline.record("hoard tickets from one address", () => {
    crowds.start("hoarder");
    return wait(HOARDING_SECONDS);
  });

  await wait(SECONDS.beforeBackup);
  await timeline.record("back up", () => backUp(installation));
  const beforeBackup = await readEvents(installation.endpoint("ledger"));
  await wait(SECONDS.inGap);
  const beforeRestore = await refundAndReadEvents(surge);
  await timeline.record("restore the backup", () => restore(installation, signal));

  await wait(upgradedAt + SECONDS.toLearn - timeline.now());
  const from = timeline.now();
  await timeline.record("measure the steady surge", () => wait(SECONDS.steady));
  const steady = { from, to: timeline.now() };
  await timeline.record("exhaust the budget", () => exhaustBudget(installation, signal));
  const closedAt = new Date().toISOString();
  await wait(SECONDS.afterClosing);

  const eventsBefore = { upgrade: beforeUpgrade, backup: beforeBackup, restore: beforeRestore };
  return { workerStoppedAt, upgradedAt, steady, closedAt, eventsBefore };
}
