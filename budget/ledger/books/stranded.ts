// Stranded money either pays for a grant that Redis lost, or is released back to the budget.
import { type Campaign, DEFAULT_HOLD_MS } from "../../../contracts/config/campaigns.ts";
import { evaluatePurchase } from "../../rules/evaluate.ts";
import type { Purchase, RewardRecord } from "../../rules/record.ts";
import { isWhollyRefunded } from "../../rules/refund.ts";
import { SurgegateError } from "../../../contracts/errors.ts";
import type { NewAction } from "../../../contracts/messages/actions.ts";
import { showMoney } from "../../../contracts/money.ts";
import { reversedAmong } from "./reversals.ts";
import { RewardBatch } from "./reward-batch.ts";
import { type SqlStore, inTransaction } from "./transaction.ts";

export interface LostGrant {
  campaign: string;
  purchase: Purchase;
  /** The reward that the checkout was promised. */
  rewardAmount: number;
  /** Who or what decided, for the journal. */
  by: string;
  dryRun?: boolean;
}

export type LostGrantResult =
  "paid" | "already_granted" | "refunded" | "not_enough_stranded" | "unknown_campaign";

function recordOf(lost: LostGrant, rules: Campaign | undefined, nowMs: number): RewardRecord {
  const { purchase, rewardAmount } = lost;
  const offer = rules && evaluatePurchase(rules, purchase, nowMs);
  const counters = (offer?.limits ?? []).slice(1).map(([counter]) => counter);
  const record: RewardRecord = {
    verdict: "granted",
    rewardAmount,
    purchase,
    decidedAtMs: nowMs,
    minKept: offer?.minKept,
    counters,
    refunds: [],
    draw: "none",
    stake: 0,
    repaid: 0,
  };
  if (!rules?.lottery || !offer?.stake || rewardAmount <= offer.cashback) return record;

  // Only a win pays more than the cashback. It can be forfeited like any other.
  const { oneIn, forfeitOnReturn } = rules.lottery;
  const drawTerms = { keyId: "", oneIn, forfeitOnReturn };
  return { ...record, draw: "won", stake: offer.stake, cashback: offer.cashback, drawTerms };
}

/** Books a grant that Redis promised to a checkout and then lost. Repeating it changes nothing. */
export function payLostGrant(
  store: SqlStore,
  lost: LostGrant,
  rules: Campaign | undefined,
): Promise<LostGrantResult> {
  const id = lost.purchase.transactionSn;
  return inTransaction(store, async (transaction) => {
    const accounts = await transaction.campaign(lost.campaign);
    if (accounts === undefined) return "unknown_campaign";
    const batch = await RewardBatch.read(accounts, [id]);
    const known = batch.get(id);
    if (known?.verdict === "granted") return "already_granted";

    const record = recordOf(lost, rules, transaction.nowMs);
    const refunds = known?.refunds ?? [];
    const isReversed = (await reversedAmong(transaction.trx, [id])).size > 0;
    if (isReversed || isWhollyRefunded({ ...record, refunds })) return "refunded";
    if (lost.rewardAmount > accounts.row.stranded) return "not_enough_stranded";
    if (lost.dryRun) return "paid";

    const creditAfterMs = rules?.creditAfterMs ?? DEFAULT_HOLD_MS;
    batch.add(id, record, { from: "stranded", creditAfterMs, detail: { recovered_by: lost.by } });
    batch.queueCorrection(id, known);
    await batch.save();
    return "paid";
  });
}

export interface Release {
  campaign: string;
  /** Repeating an id releases nothing more. */
  releaseId: string;
  /** If absent, all the stranded money is released. */
  amount?: number | undefined;
  reason: string;
  by: string;
}

export interface ReleaseResult {
  released: number;
  stranded: number;
}

/**
 * Returns stranded money to the budget. The operator vouches that nobody was promised it.
 * `onBooked` gets the entry for the action log after the commit, unless the release only repeats an earlier one.
 */
export async function releaseStranded(
  store: SqlStore,
  release: Release,
  onBooked?: (action: NewAction) => void,
): Promise<ReleaseResult> {
  const { campaign, releaseId, reason, by } = release;
  const { bookedIn, ...result } = await inTransaction(store, async (transaction) => {
    const accounts = await transaction.campaign(campaign);
    if (accounts === undefined) {
      throw new SurgegateError("unknown_campaign", `the books have no campaign "${campaign}"`);
    }
    const { stranded } = accounts.row;
    const releases = transaction.trx.selectFrom("ledger_releases").select("amount");
    const earlier = await releases
      .where("campaign", "=", campaign)
      .where("id", "=", releaseId)
      .executeTakeFirst();
    if (earlier !== undefined) {
      if ((release.amount ?? earlier.amount) === earlier.amount) {
        return { released: earlier.amount, stranded };
      }
      throw new SurgegateError("id_reused", "this releaseId was first sent with another amount");
    }

    const { amount = stranded } = release;
    if (amount > stranded) {
      const message = `${campaign} has only ${showMoney(stranded, accounts.row.currency)} stranded`;
      throw new SurgegateError("not_enough_stranded", message);
    }
    await transaction.trx
      .insertInto("ledger_releases")
      .values({ campaign, id: releaseId, amount })
      .execute();
    accounts.move("released", "stranded", "remaining", amount, { detail: { reason, by } });
    return { released: amount, stranded: accounts.row.stranded, bookedIn: accounts.row.currency };
  });
  if (bookedIn !== undefined) {
    const detail = `${showMoney(result.released, bookedIn)}: ${reason}`;
    onBooked?.({ by, action: "release", campaign, detail, problem: null });
  }
  return result;
}
