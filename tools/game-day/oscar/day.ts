// The game day on django-oscar: one surge, during which Surgegate is upgraded and then restored.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { invariant, SurgegateError } from "../../../contracts/errors.ts";
import { stockAppFile } from "../../stock-apps/files.ts";
import { busySeconds, childrenOf } from "../../programs/usage.ts";
import { startOscar } from "../../stock-apps/oscar.ts";
import type { RunOptions } from "../deployment/deployment.ts";
import type { GameDay } from "../game-day.ts";
import { readMoneyRecords } from "../records.ts";
import { Timeline } from "../timeline.ts";
import { Checkout } from "./checkout.ts";
import { Crowds } from "./crowds.ts";
import { runEvents } from "./events.ts";
import { install } from "./installation.ts";
import { type BusyReading, checkOscarPromises, type OscarObservations } from "./promises.ts";
import { measureCapacity } from "./visit.ts";

/** Reads the shop's one worker each second, until the result is disposed of. */
function watchWorker(pid: number, timeline: Timeline): Disposable & { readings: BusyReading[] } {
  const readings: BusyReading[] = [];
  const timer = setInterval(() => {
    readings.push({ at: timeline.now(), busySeconds: busySeconds(pid) });
  }, 1000);
  return { readings, [Symbol.dispose]: () => clearInterval(timer) };
}

export async function runOscarDay(
  earlierRelease: string,
  options: RunOptions,
): Promise<GameDay<OscarObservations>> {
  const { folder, seed, log, signal } = options;
  if (!existsSync(stockAppFile("oscar-project"))) {
    const message =
      "the package has no django-oscar shop, so run this from a checkout of Surgegate";
    throw new SurgegateError("program_missing", message);
  }
  await using started = new AsyncDisposableStack();
  const shop = { dataDir: join(folder, "oscar"), hosts: ["127.0.0.1"] };
  const oscar = await startOscar({ ...shop, workers: 1, allowsGuests: true });
  started.defer(oscar.stop);
  const [worker] = childrenOf(oscar.pid);
  invariant(worker !== undefined, "gunicorn has a worker");
  const capacity = await measureCapacity(oscar.url, worker.pid, signal);
  log(
    `django-oscar takes ${capacity.toFixed(1)} purchases a second. Starting the earlier release.`,
  );
  const installation = started.use(await install(earlierRelease, oscar.url, options));
  const checkout = started.use(new Checkout(installation.endpoint("sidecar-1")));

  const timeline = new Timeline(log);
  const { readings } = started.use(watchWorker(worker.pid, timeline));
  const crowds = new Crowds({
    url: installation.endpoint("edge").url,
    coreUrl: installation.ingress.url,
    inviteKeys: installation.secrets.SURGEGATE_INVITE_KEYS ?? "",
    capacity,
    seed,
    now: () => timeline.now(),
    onOrder: (order, visit) => checkout.pay(order, visit),
  });
  started.defer(async () => {
    await crowds.stop();
  });
  const milestones = await runEvents({ installation, crowds, checkout, timeline, signal });
  const loads = await crowds.stop();
  const [load] = loads;
  invariant(load !== undefined, "the guests have come");
  for (const [reason, visits] of loads.flatMap(({ failures }) => Object.entries(failures))) {
    log(`${visits} of the day's visits ended early: ${reason}`);
  }

  const payments = await checkout.settledPayments(signal);
  const observations: OscarObservations = {
    ...milestones,
    ...(await readMoneyRecords(installation, payments, timeline, options)),
    capacity,
    load,
    loads,
    visits: crowds.visits,
    busy: readings,
    orders: oscar.orders(),
    refunds: checkout.refunds,
    lateRewards: await checkout.lateRewards(),
  };
  const promises = checkOscarPromises(observations);
  return { seed, timeline: timeline.spans, observations, promises, crashes: installation.crashes };
}
