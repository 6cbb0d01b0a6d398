import { type CounterChanges, counterChanges } from "../../rules/counters.ts";
import { decodeRecord, encodeRecord, outcomeOf, type RewardRecord } from "../../rules/record.ts";
import { netOf, type RefundRequest, withRefund } from "../../rules/refund.ts";
import { chunksOf } from "../database/chunks.ts";
import type { Account, Database, RewardRow, Tables } from "../database/tables.ts";
import type { CampaignAccounts } from "./campaign-accounts.ts";
import { type DrawChange, addsRefund, updateDrawTotals } from "./draw-totals.ts";

interface Line {
  record: RewardRecord;
  /** The record as text, when that is at hand. */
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

interface Grant {
  from: Account;
  creditAfterMs: number;
  text?: string;
  detail?: object;
}

/** Some of a campaign's rewards within a transaction. Each change posts its own journal entries. */
export class RewardBatch {
  readonly #accounts: CampaignAccounts;
  readonly #lines = new Map<string, Line>();
  readonly #asRead = new Map<string, RewardRecord>();
  readonly #changed = new Map<string, Line>();
  readonly #corrections: Tables["ledger_corrections"][] = [];

  private constructor(accounts: CampaignAccounts) {
    this.#accounts = accounts;
  }

  /** Only these ids may then be used. */
  static async read(accounts: CampaignAccounts, ids: string[]): Promise<RewardBatch> {
    const batch = new RewardBatch(accounts);
    for (const row of await readRewards(accounts.journal.trx, accounts.row.name, ids)) {
      const record = decodeRecord(row.transaction_sn, row.record);
      const line = { record, text: row.record, creditDueMs: row.credit_due_ms, isStored: true };
      batch.#lines.set(row.transaction_sn, line);
      batch.#asRead.set(row.transaction_sn, record);
    }
    return batch;
  }

  get(id: string): RewardRecord | undefined {
    return this.#lines.get(id)?.record;
  }

  /** Users of whom a purchase with a draw has a new refund. */
  get usersWithRefundedDraws(): string[] {
    return [
      ...new Set(
        this.#drawChanges()
          .filter(addsRefund)
          .map(({ userId }) => userId),
      ),
    ];
  }

  #drawChanges(): DrawChange[] {
    const changes: DrawChange[] = [];
    for (const [id, { record: after }] of this.#changed) {
      const before = this.#asRead.get(id);
      if (after.draw === "none" || after.purchase === undefined || after === before) continue;
      changes.push({ id, userId: after.purchase.userId, before, after });
    }
    return changes;
  }

  /** Books an answer in place of none, a refusal or a tombstone, whose refunds then apply to it. */
  add(id: string, record: RewardRecord, { from, creditAfterMs, text, detail }: Grant): void {
    const { rewardAmount, purchase, decidedAtMs, draw } = record;
    const { record: before, isStored = false } = this.#lines.get(id) ?? {};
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

  /** Ends a reward's hold, if it has not ended. */
  credit(id: string): void {
    const line = this.#lines.get(id);
    if (line === undefined || line.creditDueMs === null) return;
    line.creditDueMs = null;
    this.#put(id, line);
    const whose = { user_id: line.record.purchase?.userId, transaction_sn: id };
    this.#accounts.move("credited", "accrued", "wallet", netOf(line.record), whose);
  }

  /** Gives the reward taken back, which is 0 for a repeat. */
  refund(id: string, request: RefundRequest, atMs: number): number {
    const record = withRefund(this.get(id), request, atMs);
    return record === this.get(id) ? 0 : this.reduce(id, record, request.refundId);
  }

  /** Replaces a record with one that is worth no more, and gives the difference, which it takes back. */
  reduce(id: string, record: RewardRecord, refundId: string): number {
    const { record: before, creditDueMs = null, isStored = false } = this.#lines.get(id) ?? {};
    this.#put(id, { record, text: undefined, creditDueMs, isStored });
    const takenBack = netOf(before ?? record) - netOf(record);
    this.#accounts.move(
      "reversed",
      creditDueMs === null ? "wallet" : "accrued",
      "remaining",
      takenBack,
      {
        user_id: record.purchase?.userId,
        transaction_sn: id,
        detail: { refund_id: refundId },
      },
    );
    return takenBack;
  }

  /**
   * Queues a correction for Redis: SQL's record went from `before` to what it is now, while Redis's
   * went from the first of `inRedis` to the second.
   */
  correct(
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

  #put(id: string, line: Line): void {
    this.#lines.set(id, line);
    this.#changed.set(id, line);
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
    for (const rows of chunksOf(added))
      await trx.insertInto("ledger_rewards").values(rows).execute();
    for (const rows of chunksOf(replaced))
      await trx.replaceInto("ledger_rewards").values(rows).execute();
    for (const rows of chunksOf(this.#corrections)) {
      await trx.insertInto("ledger_corrections").values(rows).execute();
    }
  }
}
