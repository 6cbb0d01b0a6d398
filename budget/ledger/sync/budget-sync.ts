// Keeps one campaign's budget in Redis consistent with the books in SQL. It has no timer of its
// own: `SyncJobs` calls `syncOnce` in a loop, and tests call it one step at a time.
import { PAGE_RECORDS, type SyncReport } from "../../store/index.ts";
import type { Campaign } from "../../../contracts/config/campaigns.ts";
import { currencyMismatch } from "../../../contracts/config/currency.ts";
import { readCampaign } from "../books/campaign-accounts.ts";
import { nextCeiling } from "../books/ceiling.ts";
import { inTransaction } from "../books/transaction.ts";
import type { CampaignRow } from "../database/tables.ts";
import { OutboxConsumer, type SyncPorts, type SyncState } from "./outbox-consumer.ts";
import { Recovery } from "./recovery.ts";
import { backfillIds, deleteExpiredCounters, sendCorrections } from "./redis-updates.ts";

const COUNTER_CLEANUP_INTERVAL_MS = 60_000;

/**
 * How soon to sync again: at once (`urgent`), after a batch has had time to build up (`busy`), or
 * at the normal polling interval (`idle`).
 */
export type SyncUrgency = "urgent" | "busy" | "idle";

export class BudgetSync {
  readonly state: SyncState;
  readonly #consumer: OutboxConsumer;
  readonly #recovery: Recovery;
  #nextCleanupAtMs = 0;
  #appliedRules: Campaign | undefined;
  #refusedRules: Campaign | undefined;

  constructor(name: string, ports: SyncPorts) {
    this.#consumer = new OutboxConsumer(name, ports);
    this.#recovery = new Recovery(this.#consumer);
    this.state = this.#consumer.state;
  }

  /** False while the config gives the campaign a different currency from the one in the books. */
  get followsConfig(): boolean {
    return this.#refusedRules === undefined;
  }

  /**
   * Sends Redis the committed figures, then either books its outbox or takes one recovery step. It
   * is safe to call again after it throws. `configured` is undefined for a campaign that was
   * removed from the config, which can still be refunded but gets no money to grant.
   */
  async syncOnce(configured: Campaign | undefined): Promise<SyncUrgency> {
    try {
      const rules = configured && (await this.#applyRules(configured));
      const row = await this.#consumer.readRow();
      const report = await this.#consumer.sync(row);
      this.state.isLoaded = report.verdict === "current" && row.seq > 0;
      this.state.unbooked = report.unbooked;
      if (report.verdict !== "current") {
        return (await this.#recovery.step(row, report)) ? "urgent" : "idle";
      }
      this.#recovery.resetGracePeriod();
      return await this.#bookAndUpdateRedis(row, report, rules?.maxUnbooked);
    } catch (error) {
      this.state.isLoaded = false;
      throw error;
    }
  }

  /**
   * Takes back the unspent part of the ceiling and books the outbox, so that Redis can stop without
   * stranding money. `configured` supplies the hold period if no sync has succeeded yet.
   */
  async releaseCeiling(configured: Campaign | undefined): Promise<void> {
    this.#consumer.rules ??= configured;
    const row = await readCampaign(this.#consumer.ports.db, this.#consumer.name);
    if (row !== undefined && row.seq > 0) await this.#consumer.drain();
  }

  /**
   * Writes a changed budget to the books, and returns the rules under which rewards may be granted.
   * Rules in the wrong currency are refused, and the previous ones (if any) are returned.
   */
  async #applyRules(rules: Campaign): Promise<Campaign | undefined> {
    const { name: campaign, ports } = this.#consumer;
    const before = this.#appliedRules;
    const { budget, currency, lottery } = rules;
    const bookedCurrency =
      (before ?? (await readCampaign(ports.db, campaign)))?.currency ?? currency;
    if (bookedCurrency !== currency) {
      const effect = before ? "its old rules stay in force" : "only its refunds are booked";
      const cause = currencyMismatch(campaign, bookedCurrency, currency);
      if (this.#refusedRules !== rules) ports.log.warn({ campaign, cause }, effect);
      this.#refusedRules = rules;
      // Redis may hold unbooked grants, and booking them needs the hold period from the rules.
      this.#consumer.rules ??= rules;
      return before;
    }
    // The budget is written only when this process's config changes. If it were written whenever
    // SQL differed, two ledgers with different configs during a rollout would undo each other.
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

  /**
   * The normal path, for a Redis that is trusted. Without `maxUnbooked` the ceiling is not raised.
   */
  async #bookAndUpdateRedis(
    row: CampaignRow,
    report: SyncReport,
    maxUnbooked?: number,
  ): Promise<SyncUrgency> {
    const { ports, scripts } = this.#consumer;
    const { entries } = report;
    const waitingReward = maxUnbooked === undefined ? 0 : report.waitingReward;
    const canRise =
      maxUnbooked !== undefined && nextCeiling(row, maxUnbooked, waitingReward) > row.ceiling;
    if (entries.length > 0 || canRise) await this.#consumer.bookReport(row, report, maxUnbooked);
    const isCorrecting = await sendCorrections(ports, scripts, await this.#consumer.booksId(), row);
    if (ports.nowMs() >= this.#nextCleanupAtMs) {
      const hasMore = await deleteExpiredCounters(ports, scripts, row.name);
      if (!hasMore) this.#nextCleanupAtMs = ports.nowMs() + COUNTER_CLEANUP_INTERVAL_MS;
    }

    if (report.backfill !== undefined) {
      await backfillIds(ports, scripts, row.name, report.backfill);
      return "urgent";
    }

    if (entries.length === 0 && !canRise) return isCorrecting ? "busy" : "idle";
    const last = entries.at(-1) ?? row;
    const isBehind = last.seq - row.seq > PAGE_RECORDS / 2;
    const isNearCeiling = row.ceiling - last.spent < (maxUnbooked ?? 0) / 2;
    // Refunds, pauses and rewards at the ceiling are not answered until the next sync reaches
    // Redis.
    const isCallerWaiting =
      waitingReward > 0 ||
      entries.some(({ kind }) => kind === "refund" || kind === "ceiling_released");
    return isCallerWaiting || isBehind || isNearCeiling ? "urgent" : "busy";
  }
}
