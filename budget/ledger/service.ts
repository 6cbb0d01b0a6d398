import { randomUUID } from "node:crypto";
import { messageOf } from "../../contracts/errors.ts";
import { ActionReporter } from "../../service/action-reporter.ts";
import { CheckedClock } from "../../service/clock/checked-clock.ts";
import type { ServiceContext, StartService } from "../../service/service.ts";
import { ledgerApi } from "./api.ts";
import { openBooks } from "./books/books.ts";
import { creditDue } from "./books/credits.ts";
import type { SqlStore } from "./books/transaction.ts";
import { openDatabase } from "./database/open.ts";
import { serverClock } from "./database/server-clock.ts";
import { EventRelay, unpublishedCount } from "./events/relay.ts";
import { SyncJobs } from "./sync/sync-jobs.ts";
import { LedgerMetrics } from "./metrics.ts";
import { RestoreGuard } from "./restore/restore-guard.ts";
import { startJob } from "./job.ts";

const POLL_MS = 200;
const SOCKET_TIMEOUT_MS = 10_000;

async function createRelay(
  { loaded, secrets }: ServiceContext,
  store: SqlStore,
): Promise<EventRelay | undefined> {
  const { kafka } = loaded().config;
  if (kafka === undefined) return undefined;
  const { kafkaPublisher } = await import("./events/kafka.ts");
  return new EventRelay(store, kafkaPublisher(kafka, secrets), randomUUID());
}

export const startLedger: StartService = async (context) => {
  const { loaded, dataDir, secrets, log } = context;
  const { config } = loaded();
  const { db, dialect } = openDatabase(config.database, dataDir, secrets, SOCKET_TIMEOUT_MS);
  // `clock` is created below, before anything asks for the time.
  const store = { db, nowMs: (): number => clock.nowMs() };
  const metrics = new LedgerMetrics(context.metrics);

  // Migrations use their own connection, which has no timeout, because they may take long.
  const migrate = async (): Promise<void> =>
    (await openBooks({ config, dataDir, secrets })).close();
  // A server that is down may come back, so the database job keeps retrying the migration. A
  // broken SQLite file will not recover, so it fails the start instead.
  let isMigrated = dialect === "sqlite";
  if (isMigrated) await migrate();
  const relay = await createRelay(context, store);
  const restore = new RestoreGuard(context, store);
  const syncJobs = new SyncJobs(context, store, metrics, restore);
  await syncJobs.connections.firstAttempt();
  const clock = await CheckedClock.start("ledger", context, {
    Redis: () => syncJobs.connections.timeMs(),
    ...serverClock(db, dialect),
  });

  const databaseJob = startJob(log, "the database", async () => {
    if (!isMigrated) await migrate();
    isMigrated = true;
    await restore.refresh();
    await syncJobs.startNew();
    if (relay) metrics.unpublished.set(await unpublishedCount(store));
    // Credits wait while a restore's gap is open, because the reward may have been refunded in it.
    const mayCredit = clock.isTrusted && !restore.isOpen;
    return mayCredit && (await creditDue(store)) ? 0 : POLL_MS;
  });
  const restoreJob = startJob(log, "accounting for a restore", async () => {
    await restore.closeGaps(syncJobs.connections.redis);
    return POLL_MS;
  });
  const publishJob =
    relay &&
    startJob(log, "publishing", async () =>
      isMigrated && (await relay.publishPage()) ? 0 : POLL_MS,
    );

  const actions = new ActionReporter(context);
  return {
    api: ledgerApi(context, store, syncJobs, actions),
    checks: () => ({
      database: databaseJob.isHealthy(),
      redis: syncJobs.connections.isReady(),
      campaigns: syncJobs.areLoaded,
      currencies: syncJobs.followConfig,
      clock: clock.isTrusted,
      ...(restore.needsOperator && { restore: false }),
      ...(publishJob && { kafka: publishJob.isHealthy() }),
    }),
    readAtStart: ["redis", "database", "kafka"],
    // Unpublished events stay in the journal, and are published after the next start.
    stop: async () => {
      await Promise.all([databaseJob.stop(), restoreJob.stop(), clock.stop(), actions.stop()]);
      await Promise.all([syncJobs.stop(), publishJob?.stop()]);
      await relay?.stop().catch((error: unknown) => {
        log.warn(
          { cause: messageOf(error) },
          "the event relay's lease was not released, and will expire",
        );
      });
      await db.destroy();
    },
  };
};
