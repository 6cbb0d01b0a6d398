// Keeps one campaign's Redis and SQL in step. It has no timer: whoever owns it calls `turn`.
import { PAGE_RECORDS, type SyncReport } from "../../store/index.ts";
import type { Campaign } from "../../../contracts/config/campaigns.ts";
import { currencyMismatch } from "../../../contracts/config/currency.ts";
import { readCampaign } from "../books/campaign-accounts.ts";
import { nextCeiling } from "../books/ceiling.ts";
import { inTransaction } from "../books/transaction.ts";
import type { CampaignRow } from "../database/tables.ts";
import { OutboxConsumer, type SyncPorts, type SyncState } from "./outbox-consumer.ts";
import { Recovery } from "./recovery.ts";
import { backfillIds, forgetOldCounters, sendCorrections } from "./redis-updates.ts";

const FORGET_EVERY_MS = 60_000;

/** `urgent`: call again at once. `busy`: soon, when a batch has gathered. */
export type SyncUrgency = "urgent" | "busy" | "idle";

export class BudgetSync {
  readonly state: SyncState;
  readonly #consumer: OutboxConsumer;
  readonly #recovery: Recovery;
  #forgetAtMs = 0;
  #appliedRules: Campaign | undefined;
  #refusedRules: Campaign | undefined;

  constructor(name: string, ports: SyncPorts) {
    this.#consumer = new OutboxConsumer(name, ports);
    this.#recovery = new Recovery(this.#consumer);
    this.state = this.#consumer.state;
  }

  /** False while the config has rules that it will not take. */
  get followsConfig(): boolean {
    return this.#refusedRules === undefined;
  }

  /**
   * One exchange with Redis, and what it calls for. After a rejection, just call it again. A campaign
   * that has left the config has no rules: Redis is kept able to refund it, and gets no money to grant.
   */
  async syncOnce(configured: Campaign | undefined): Promise<SyncUrgency> {
    try {
      const rules = configured && (await this.#applyRules(configured));
      const row = await this.#consumer.read();
      const report = await this.#consumer.sync(row);
      this.state.isLoaded = report.verdict === "current" && row.seq > 0;
      this.state.unbooked = report.unbooked;
      if (report.verdict !== "current") {
        return (await this.#recovery.step(row, report)) ? "urgent" : "idle";
      }
      this.#recovery.end();
      return await this.#bookAndUpdateRedis(row, report, rules?.maxUnbooked);
    } catch (error) {
      this.state.isLoaded = false;
      throw error;
    }
  }

  /**
   * Takes back the unspent ceiling and books the rest, so that Redis can stop with nothing stranded.
   * `written` gives the hold, should no turn have got as far as to adopt it.
   */
  async releaseCeiling(configured: Campaign | undefined): Promise<void> {
    this.#consumer.rules ??= configured;
    const row = await readCampaign(this.#consumer.ports.db, this.#consumer.name);
    if (row !== undefined && row.seq > 0) await this.#consumer.drain();
  }

  /** Gives the rules under which new rewards may be granted, if there are any. */
  async #applyRules(rules: Campaign): Promise<Campaign | undefined> {
    const { name: campaign, ports } = this.#consumer;
    const before = this.#appliedRules;
    const { budget, currency, lottery } = rules;
    const booked = (before ?? (await readCampaign(ports.db, campaign)))?.currency ?? currency;
    if (booked !== currency) {
      const effect = before ? "its old rules stay in force" : "only its refunds are booked";
      const cause = currencyMismatch(campaign, booked, currency);
      if (this.#refusedRules !== rules) ports.log.warn({ campaign, cause }, effect);
      this.#refusedRules = rules;
      // Redis may hold grants that are not booked yet, and they need a hold.
      this.#consumer.rules ??= rules;
      return before;
    }
    // The budget is written when this process's config changes, and not whenever SQL differs from it.
    // Two ledgers in the middle of a rollout would otherwise undo each other.
    if (before?.budget !== budget) {
      await inTransaction(ports, async (transaction) => {
        const accounts = await transaction.openCampaign(campaign, currency);
        accounts.setBudget(budget);
        accounts.row.forfeits_old_wins ??= Number(lottery?.forfeitsOldWins ?? false);
      });
      ports.log.info({ campaign, budget }, "budget in force");
    }
    this.#consumer.rules = rules;
    this.#appliedRules = rules;
    this.#refusedRules = undefined;
    return rules;
  }

  /** Without `maxUnbooked`, it never raises the ceiling. */
  async #bookAndUpdateRedis(
    row: CampaignRow,
    report: SyncReport,
    maxUnbooked?: number,
  ): Promise<SyncUrgency> {
    const { ports, scripts } = this.#consumer;
    const { entries } = report;
    const wanted = maxUnbooked === undefined ? 0 : report.waitingReward;
    const canRise =
      maxUnbooked !== undefined && nextCeiling(row, maxUnbooked, wanted) > row.ceiling;
    if (entries.length > 0 || canRise) await this.#consumer.bookReport(row, report, maxUnbooked);
    const isCorrecting = await sendCorrections(ports, scripts, await this.#consumer.booksId(), row);
    if (ports.nowMs() >= this.#forgetAtMs) {
      const hasMore = await forgetOldCounters(ports, scripts, row.name);
      if (!hasMore) this.#forgetAtMs = ports.nowMs() + FORGET_EVERY_MS;
    }

    if (report.backfill !== undefined) {
      await backfillIds(ports, scripts, row.name, report.backfill);
      return "urgent";
    }

    if (entries.length === 0 && !canRise) return isCorrecting ? "busy" : "idle";
    const last = entries.at(-1) ?? row;
    const isBehind = last.seq - row.seq > PAGE_RECORDS / 2;
    const isNearCeiling = row.ceiling - last.spent < (maxUnbooked ?? 0) / 2;
    // The caller of a refund or a pause is answered once Redis hears that it is booked.
    const isAwaited =
      wanted > 0 || entries.some(({ kind }) => kind === "refund" || kind === "ceiling_released");
    return isAwaited || isBehind || isNearCeiling ? "urgent" : "busy";
  }
}
