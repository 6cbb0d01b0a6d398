import { type CounterChanges, counterChanges } from "../../rules/counters.ts";
import { decodeRecord, encodeRecord, outcomeOf, type RewardRecord } from "../../rules/record.ts";
import { netOf, type RefundRequest, withRefund } from "../../rules/refund.ts";
import { chunksOf } from "../database/chunks.ts";
import type { Account, Database, RewardRow, Tables } from "../database/tables.ts";
import { upsert } from "../database/upsert.ts";
import type { CampaignAccounts } from "./campaign-accounts.ts";
import { type DrawChange, addsRefund, updateDrawTotals } from "./draw-totals.ts";

interface LoadedReward {
  record: RewardRecord;
  /** The encoded record, if it is already known, which saves encoding it again. */
  text: string | undefined;
  creditDueMs: number | null;
  isStored: boolean;
}

export async function readRewards(
  db: Database,
  campaign: string,
  ids: string[],
): Promise<RewardRow[]> {
  const rows: RewardRow[] = [];
  for (const chunk of chunksOf(ids)) {
    const query = db.selectFrom("ledger_rewards").selectAll().where("campaign", "=", campaign);
    rows.push(...(await query.where("transaction_sn", "in", chunk).execute()));
  }
  return rows;
}

interface AddOptions {
  from: Account;
  creditAfterMs: number;
  text?: string;
  detail?: object;
}

/**
 * A set of one campaign's rewards that is read, changed and saved within one transaction. Each
 * change posts its own journal entries.
 */
export class RewardBatch {
  readonly #accounts: CampaignAccounts;
  readonly #rewards = new Map<string, LoadedReward>();
  readonly #original = new Map<string, RewardRecord>();
  readonly #changed = new Map<string, LoadedReward>();
  readonly #corrections: Tables["ledger_corrections"][] = [];

  private constructor(accounts: CampaignAccounts) {
    this.#accounts = accounts;
  }

  /** Reads the rewards with these ids. The other methods may be called only with one of them. */
  static async read(accounts: CampaignAccounts, ids: string[]): Promise<RewardBatch> {
    const batch = new RewardBatch(accounts);
    for (const row of await readRewards(accounts.journal.trx, accounts.row.name, ids)) {
      const record = decodeRecord(row.transaction_sn, row.record);
      const reward = { record, text: row.record, creditDueMs: row.credit_due_ms, isStored: true };
      batch.#rewards.set(row.transaction_sn, reward);
      batch.#original.set(row.transaction_sn, record);
    }
    return batch;
  }

  get(id: string): RewardRecord | undefined {
    return this.#rewards.get(id)?.record;
  }

  /** The users who had a purchase with a lottery draw refunded in this batch. */
  get usersWithRefundedDraws(): string[] {
    const refunded = this.#drawChanges().filter(addsRefund);
    return [...new Set(refunded.map(({ userId }) => userId))];
  }

  #drawChanges(): DrawChange[] {
    const changes: DrawChange[] = [];
    for (const [id, { record: after }] of this.#changed) {
      const before = this.#original.get(id);
      if (after.draw === "none" || after.purchase === undefined || after === before) continue;
      changes.push({ id, userId: after.purchase.userId, before, after });
    }
    return changes;
  }

  /** Books an answer. If it replaces a refusal or a tombstone, their refunds are applied to it. */
  add(id: string, record: RewardRecord, { from, creditAfterMs, text, detail }: AddOptions): void {
    const { rewardAmount, purchase, decidedAtMs, draw } = record;
    const { record: before, isStored = false } = this.#rewards.get(id) ?? {};
    const creditDueMs = rewardAmount > 0 ? decidedAtMs + creditAfterMs : null;
    this.#put(id, { record, text, creditDueMs, isStored });
    this.#accounts.move("granted", from, "accrued", rewardAmount, {
      user_id: purchase?.userId,
      transaction_sn: id,
      detail: draw === "won" ? { ...detail, lottery_win: true } : detail,
    });
    for (const refund of before?.refunds ?? []) this.refund(id, refund, refund.atMs);
    if (creditAfterMs === 0) this.credit(id);
  }

  /** Moves a reward to its user's wallet, unless it is there already. */
  credit(id: string): void {
    const reward = this.#rewards.get(id);
    if (reward === undefined || reward.creditDueMs === null) return;
    reward.creditDueMs = null;
    this.#put(id, reward);
    const owner = { user_id: reward.record.purchase?.userId, transaction_sn: id };
    this.#accounts.move("credited", "accrued", "wallet", netOf(reward.record), owner);
  }

  /** Returns the amount of the reward that was taken back, which is 0 for a repeated refund. */
  refund(id: string, request: RefundRequest, atMs: number): number {
    const record = withRefund(this.get(id), request, atMs);
    return record === this.get(id) ? 0 : this.reduce(id, record, request.refundId);
  }

  /**
   * Replaces a record with one of equal or lower value, and takes back and returns the difference.
   */
  reduce(id: string, record: RewardRecord, refundId: string): number {
    const { record: before, creditDueMs = null, isStored = false } = this.#rewards.get(id) ?? {};
    this.#put(id, { record, text: undefined, creditDueMs, isStored });
    const takenBack = netOf(before ?? record) - netOf(record);
    const account = creditDueMs === null ? "wallet" : "accrued";
    this.#accounts.move("reversed", account, "remaining", takenBack, {
      user_id: record.purchase?.userId,
      transaction_sn: id,
      detail: { refund_id: refundId },
    });
    return takenBack;
  }

  /**
   * Queues a correction that brings Redis's record and counters into line with SQL's. `before` is
   * SQL's record before the change. `inRedis` is Redis's record before and after a change of its
   * own, which the correction undoes.
   */
  queueCorrection(
    id: string,
    before: RewardRecord | undefined,
    inRedis: (RewardRecord | undefined)[] = [],
  ): void {
    const [redisBefore, redisAfter] = inRedis;
    const changes: CounterChanges = counterChanges(
      [before, redisAfter],
      [this.get(id), redisBefore],
    );
    const { row } = this.#accounts;
    const number = ++row.last_correction;
    const counters = JSON.stringify(changes);
    this.#corrections.push({ campaign: row.name, number, transaction_sn: id, counters });
  }

  #put(id: string, reward: LoadedReward): void {
    this.#rewards.set(id, reward);
    this.#changed.set(id, reward);
  }

  async save(): Promise<void> {
    const { trx } = this.#accounts.journal;
    await updateDrawTotals(this.#accounts, this.#drawChanges());
    const added: RewardRow[] = [];
    const replaced: RewardRow[] = [];
    for (const [id, { record, text, creditDueMs, isStored }] of this.#changed) {
      (isStored ? replaced : added).push({
        campaign: this.#accounts.row.name,
        transaction_sn: id,
        user_id: record.purchase?.userId ?? "",
        outcome: outcomeOf(record),
        net: netOf(record),
        known_at_ms: Math.max(record.decidedAtMs, record.purchase?.purchasedAtMs ?? 0),
        credit_due_ms: creditDueMs,
        record: text ?? encodeRecord(record),
      });
    }
    for (const rows of chunksOf(added)) {
      await trx.insertInto("ledger_rewards").values(rows).execute();
    }
    await upsert(trx, "ledger_rewards", replaced);
    for (const rows of chunksOf(this.#corrections)) {
      await trx.insertInto("ledger_corrections").values(rows).execute();
    }
  }
}
