import type { StartService } from "../service/service.ts";
import { ledgerApi } from "./api.ts";
import { creditDue } from "./books/credits.ts";
import { migrate } from "./database/migrations.ts";
import { openDatabase } from "./database/open.ts";
import { Keepers } from "./keeper/keepers.ts";
import { Worker } from "./worker.ts";

const ROUND_MS = 200;

export const startLedger: StartService = async (context) => {
  const { loaded, dataDir, secrets, log } = context;
  const { db, dialect } = openDatabase(loaded().config.database, dataDir, secrets);
  const store = { db, nowMs: Date.now };

  // A server that is down may come up, so the rounds keep trying. A bad file will not mend itself.
  let isMigrated = dialect === "sqlite";
  if (isMigrated) await migrate(db, dialect);
  const keepers = new Keepers(context, store);
  await keepers.links.firstAttempt();

  const rounds = new Worker(log, "the database", async () => {
    if (!isMigrated) await migrate(db, dialect);
    isMigrated = true;
    await keepers.startNew();
    return (await creditDue(store)) ? 0 : ROUND_MS;
  });

  return {
    api: ledgerApi(context, store),
    checks: () => ({
      database: rounds.isWell,
      redis: keepers.links.isReady(),
      campaigns: keepers.areLoaded,
    }),
    stop: async () => {
      await rounds.stop();
      await keepers.stop();
      await db.destroy();
    },
  };
};
