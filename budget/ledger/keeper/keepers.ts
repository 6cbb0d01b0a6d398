import { createMarks } from "../../store/index.ts";
import type { Campaign } from "../../../contracts/config/campaigns.ts";
import { messageOf, SurgegateError } from "../../../contracts/errors.ts";
import type { ServiceContext } from "../../../service/service.ts";
import { allCampaigns, readCampaign } from "../books/campaign-book.ts";
import type { Store } from "../books/writing.ts";
import type { LedgerMetrics } from "../metrics.ts";
import { type Job, startJob } from "../job.ts";
import type { RestoreGuard } from "../restore/restore-guard.ts";
import type { KeeperPorts } from "./exchange.ts";
import { Keeper, type Pace } from "./keeper.ts";
import { connectRedis, type RedisLinks } from "./redis-links.ts";

const REST_MS: Record<Pace, number> = { urgent: 0, busy: 40, idle: 100 };
const REMOVED_REST_MS = 1000;
/** How long after its last refund a campaign that has left the config is kept in step with Redis. */
const REMOVED_ACTIVE_MS = 60_000;

/** A running keeper for each campaign. */
export class Keepers {
  readonly links: RedisLinks;
  readonly #context: ServiceContext;
  readonly #ports: KeeperPorts;
  readonly #metrics: LedgerMetrics;
  readonly #restore: RestoreGuard;
  readonly #running = new Map<string, { keeper: Keeper; job: Job }>();
  /** When a sidecar last asked for each campaign that its config lacks. */
  readonly #activatedAtMs = new Map<string, number>();

  constructor(
    context: ServiceContext,
    store: Store,
    metrics: LedgerMetrics,
    restore: RestoreGuard,
  ) {
    this.#restore = restore;
    this.#metrics = metrics;
    this.#context = context;
    this.links = connectRedis(context, (name) => this.#running.get(name)?.job.wake());
    this.#ports = { ...store, ...this.links, newMark: createMarks(), log: context.log };
  }

  get areLoaded(): boolean {
    const names = Object.keys(this.#context.loaded().config.campaigns);
    return names.every((name) => this.#running.get(name)?.keeper.state.isLoaded);
  }

  get followConfig(): boolean {
    const names = Object.keys(this.#context.loaded().config.campaigns);
    return names.every((name) => this.#running.get(name)?.keeper.followsConfig ?? true);
  }

  /** Starts keepers for the config's campaigns, and for any that left it while Redis could spend. */
  async startNew(): Promise<void> {
    const unsealed = (await allCampaigns(this.#ports.db)).filter((row) => row.ceiling > row.spent);
    const configured = Object.keys(this.#context.loaded().config.campaigns);
    for (const name of [...configured, ...unsealed.map((row) => row.name)]) {
      if (!this.#running.has(name)) this.#start(name);
    }
  }

  /**
   * Makes a campaign that has left the config able to take refunds, and says whether the books have it.
   * Doing this on demand keeps past campaigns out of Redis until somebody needs them.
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
    const keeper = new Keeper(name, this.#ports);
    let isRetired = false;
    const job = startJob(log.child({ campaign: name }), "booking", async () => {
      if (this.#restore.holds(name)) {
        keeper.state.isLoaded = false;
        this.#metrics.turned(name, keeper.state, keeper.state);
        throw this.#restore.refusal(name);
      }
      const rules = this.#rulesOf(name);
      if (rules === undefined) {
        this.#metrics.retired(name);
        if (!isRetired) await keeper.retire(undefined);
        isRetired = true;
        const idleMs = performance.now() - (this.#activatedAtMs.get(name) ?? -Infinity);
        if (idleMs > REMOVED_ACTIVE_MS) return REMOVED_REST_MS;
        return REST_MS[await this.#turn(keeper, undefined)];
      }
      isRetired = false;
      const before = { ...keeper.state };
      const pace = await this.#turn(keeper, rules).finally(() =>
        this.#metrics.turned(name, before, keeper.state),
      );
      return REST_MS[pace];
    });
    this.#running.set(name, { keeper, job });
  }

  /** Runs one turn, and declares a restore if Redis knows of bookings that the books lack. */
  async #turn(keeper: Keeper, rules: Campaign | undefined): Promise<Pace> {
    try {
      return await keeper.turn(rules);
    } catch (error) {
      const isBehind = error instanceof SurgegateError && error.code === "database_behind";
      if (isBehind) await this.#restore.declareRedisAhead();
      throw error;
    }
  }

  async stop(): Promise<void> {
    const stops = [...this.#running].map(async ([campaign, { keeper, job }]) => {
      await job.stop();
      if (this.#restore.holds(campaign)) return;
      await keeper.retire(this.#rulesOf(campaign)).catch((error: unknown) => {
        const facts = { campaign, cause: messageOf(error) };
        this.#context.log.warn(facts, "the ceiling stays out, and is stranded if Redis restarts");
      });
    });
    await Promise.all(stops);
    this.links.close();
  }
}
