import { createLinkIds } from "../../store/index.ts";
import type { Campaign } from "../../../contracts/config/campaigns.ts";
import { messageOf, SurgegateError } from "../../../contracts/errors.ts";
import type { ServiceContext } from "../../../service/service.ts";
import { allCampaigns, readCampaign } from "../books/campaign-accounts.ts";
import type { SqlStore } from "../books/transaction.ts";
import type { LedgerMetrics } from "../metrics.ts";
import { type Job, startJob } from "../job.ts";
import type { RestoreGuard } from "../restore/restore-guard.ts";
import type { SyncPorts } from "./outbox-consumer.ts";
import { BudgetSync, type SyncUrgency } from "./budget-sync.ts";
import { connectRedis, type RedisConnections } from "./redis-connections.ts";

const DELAY_MS: Record<SyncUrgency, number> = { urgent: 0, busy: 40, idle: 100 };
const REMOVED_DELAY_MS = 1000;
/** How long a campaign that was removed from the config is still synced after its last refund. */
const REMOVED_ACTIVE_MS = 60_000;

/** Runs a `BudgetSync` in a loop for each campaign. */
export class SyncJobs {
  readonly connections: RedisConnections;
  readonly #context: ServiceContext;
  readonly #ports: SyncPorts;
  readonly #metrics: LedgerMetrics;
  readonly #restore: RestoreGuard;
  readonly #running = new Map<string, { budgetSync: BudgetSync; job: Job }>();
  /** When a sidecar last asked for each campaign that its config lacks. */
  readonly #activatedAtMs = new Map<string, number>();

  constructor(
    context: ServiceContext,
    store: SqlStore,
    metrics: LedgerMetrics,
    restore: RestoreGuard,
  ) {
    this.#restore = restore;
    this.#metrics = metrics;
    this.#context = context;
    this.connections = connectRedis(context, (name) => this.#running.get(name)?.job.wake());
    this.#ports = { ...store, ...this.connections, newLinkId: createLinkIds(), log: context.log };
  }

  get areLoaded(): boolean {
    const names = Object.keys(this.#context.loaded().config.campaigns);
    return names.every((name) => this.#running.get(name)?.budgetSync.state.isLoaded);
  }

  get followConfig(): boolean {
    const names = Object.keys(this.#context.loaded().config.campaigns);
    return names.every((name) => this.#running.get(name)?.budgetSync.followsConfig ?? true);
  }

  /**
   * Starts a job for each configured campaign, and for each removed one that Redis can still spend.
   */
  async startNew(): Promise<void> {
    const spendable = (await allCampaigns(this.#ports.db)).filter((row) => row.ceiling > row.spent);
    const configured = Object.keys(this.#context.loaded().config.campaigns);
    for (const name of [...configured, ...spendable.map((row) => row.name)]) {
      if (!this.#running.has(name)) this.#start(name);
    }
  }

  /**
   * Starts syncing a campaign that was removed from the config, so that it can be refunded, and
   * returns whether the books have it. Doing this on demand keeps past campaigns out of Redis.
   */
  async activate(name: string): Promise<boolean> {
    if ((await readCampaign(this.#ports.db, name)) === undefined) return false;
    this.#activatedAtMs.set(name, performance.now());
    if (!this.#running.has(name)) this.#start(name);
    this.#running.get(name)?.job.wake();
    return true;
  }

  #rulesOf(name: string): Campaign | undefined {
    const { campaigns } = this.#context.loaded().config;
    return Object.hasOwn(campaigns, name) ? campaigns[name] : undefined;
  }

  #start(name: string): void {
    const { log } = this.#context;
    const budgetSync = new BudgetSync(name, this.#ports);
    let isCeilingReleased = false;
    const job = startJob(log.child({ campaign: name }), "booking", async () => {
      if (this.#restore.holds(name)) {
        budgetSync.state.isLoaded = false;
        this.#metrics.recordSync(name, budgetSync.state, budgetSync.state);
        throw this.#restore.holdError(name);
      }
      const rules = this.#rulesOf(name);
      if (rules === undefined) {
        this.#metrics.removeCampaign(name);
        if (!isCeilingReleased) await budgetSync.releaseCeiling(undefined);
        isCeilingReleased = true;
        const idleMs = performance.now() - (this.#activatedAtMs.get(name) ?? -Infinity);
        if (idleMs > REMOVED_ACTIVE_MS) return REMOVED_DELAY_MS;
        return DELAY_MS[await this.#syncOnce(budgetSync, undefined)];
      }
      isCeilingReleased = false;
      const before = { ...budgetSync.state };
      const urgency = await this.#syncOnce(budgetSync, rules).finally(() =>
        this.#metrics.recordSync(name, before, budgetSync.state),
      );
      return DELAY_MS[urgency];
    });
    this.#running.set(name, { budgetSync, job });
  }

  /** Syncs once, and declares a restore if Redis knows of bookings that the books lack. */
  async #syncOnce(budgetSync: BudgetSync, rules: Campaign | undefined): Promise<SyncUrgency> {
    try {
      return await budgetSync.syncOnce(rules);
    } catch (error) {
      const isBehind = error instanceof SurgegateError && error.code === "database_behind";
      if (isBehind) await this.#restore.declareRedisAhead();
      throw error;
    }
  }

  async stop(): Promise<void> {
    const stops = [...this.#running].map(async ([campaign, { budgetSync, job }]) => {
      await job.stop();
      if (this.#restore.holds(campaign)) return;
      await budgetSync.releaseCeiling(this.#rulesOf(campaign)).catch((error: unknown) => {
        const facts = { campaign, cause: messageOf(error) };
        this.#context.log.warn(
          facts,
          "the unspent ceiling was not released, and will be stranded if Redis restarts",
        );
      });
    });
    await Promise.all(stops);
    this.connections.close();
  }
}
