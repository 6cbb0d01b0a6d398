// A Redis, a database and a config, for the benchmarks of the budget.
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { RewardService } from "../../../../budget/sidecar/rewards/reward-service.ts";
import { type Clock, systemClock } from "../../../../budget/sidecar/rewards/dependencies.ts";
import { createLinkIds, RedisConnection } from "../../../../budget/store/index.ts";
import type { Campaign } from "../../../../contracts/config/campaigns.ts";
import { type ConfigInput, configSchema } from "../../../../contracts/config/config.ts";
import type { Child } from "../../../programs/child.ts";
import { freePort } from "../../../programs/ports.ts";
import { type RunningRedis, startRedis } from "../../../stack/redis.ts";
import { startServe } from "../../../stack/serve.ts";
import { lookUp } from "../../../../budget/ledger/books/booked-rewards.ts";
import { openBooks } from "../../../../budget/ledger/index.ts";
import { BudgetSync } from "../../../../budget/ledger/sync/budget-sync.ts";
import { createLogger } from "../../../../service/log.ts";
import { Secrets } from "../../../../service/secrets.ts";

const random = (): string => randomBytes(24).toString("hex");
const token = random();
const secrets = {
  SURGEGATE_TOKENS: `bench:checkout+finance:${token}`,
  SURGEGATE_CONTROL_KEY: random(),
  SURGEGATE_DRAW_KEY: random(),
};
export const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };

/** One cap, and a ceiling that no round reaches. */
export const ONE_CAP = { currency: "JPY", budget: 1e13, cashback: "20%", maxPerUser: 1e9 };
export const USERS = 100_000;

export interface InProcess {
  rules: Campaign;
  rewardService: RewardService;
  budgetSync: BudgetSync;
}

export interface Setup extends AsyncDisposable {
  folder: string;
  redis: RunningRedis;
  /** Registers a process to be stopped when the setup is disposed of. */
  own<Process extends Child>(child: Process): Process;
  /** A campaign's rewardService and budgetSync in this process, loaded and ready. The budgetSync turns only when told. */
  open(campaign: string, clock?: Clock): Promise<InProcess>;
  serve(name: "sidecar" | "ledger"): Promise<Child & { url: string }>;
}

export async function setUp(
  campaigns: ConfigInput["campaigns"],
  database?: ConfigInput["database"],
): Promise<Setup> {
  await using cleanUp = new AsyncDisposableStack();
  const folder = mkdtempSync(join(tmpdir(), "surgegate-bench-"));
  cleanUp.defer(() => rmSync(folder, { recursive: true }));
  const redis = await startRedis({ dataDir: join(folder, "redis") });
  cleanUp.defer(() => redis.stop("SIGKILL"));

  const ledgerPort = await freePort();
  const input = {
    campaigns,
    database,
    redis: { url: redis.url },
    ledger: { url: `http://127.0.0.1:${ledgerPort}` },
  };
  const file = join(folder, "surgegate.yaml");
  writeFileSync(file, JSON.stringify(input));
  const config = configSchema.parse(input);
  const { db } = await openBooks({ config, dataDir: folder });
  cleanUp.defer(() => db.destroy());
  const log = createLogger("bench", "error");
  const link = new RedisConnection({ config: config.redis, secrets: new Secrets({}), log });
  cleanUp.defer(() => link.close());
  await link.firstAttempt();

  const owned = cleanUp.move();
  const own: Setup["own"] = (child) => owned.adopt(child, () => child.stop("SIGKILL"));
  const shared = { redis: link, newLinkId: createLinkIds() };
  return {
    folder,
    redis,
    own,
    async open(campaign, clock = systemClock) {
      const rules = config.campaigns[campaign] as Campaign;
      const nowMs = (): number => clock.nowMs();
      const budgetSync = new BudgetSync(campaign, {
        ...shared,
        db,
        nowMs,
        log,
        withFormerMaster: async () => {},
      });
      while ((await budgetSync.syncOnce(rules)) !== "idle");
      const rewardService = new RewardService(
        { campaign },
        {
          ...shared,
          clock,
          askLedger: (name, ids) => lookUp(db, name, ids),
          drawKey: () => secrets.SURGEGATE_DRAW_KEY,
          onFault: () => {},
        },
      );
      return { rules, rewardService, budgetSync };
    },
    async serve(name) {
      const port = name === "ledger" ? ledgerPort : await freePort();
      const child = await startServe({
        name,
        port,
        secrets,
        args: ["--config", file, "--data", folder],
      });
      return { ...own(child), url: `http://127.0.0.1:${port}` };
    },
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}

/** Makes `count` calls with `concurrency` in flight, and gives the calls a second. */
export async function closedLoop(
  count: number,
  concurrency: number,
  call: (n: number) => Promise<unknown>,
): Promise<number> {
  const startMs = performance.now();
  let next = 0;
  async function worker(): Promise<void> {
    while (next < count) await call(next++);
  }
  await Promise.all(Array.from({ length: concurrency }, worker));
  return (1000 * count) / (performance.now() - startMs);
}

export function campaignsNamed(
  count: number,
  rules: typeof ONE_CAP,
): Record<string, typeof ONE_CAP> {
  return Object.fromEntries(Array.from({ length: count }, (_, n) => [`round-${n}`, rules]));
}
