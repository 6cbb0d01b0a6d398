// Puts generated rewards straight into the books, without Redis. They do not count towards caps.
import type { Outcome, Purchase, RewardRecord } from "../../rules/record.ts";
import type { RefundRequest } from "../../rules/refund.ts";
import type { Campaign } from "../../../contracts/config/campaigns.ts";
import { invariant } from "../../../contracts/errors.ts";
import { remainingOf } from "../books/campaign-accounts.ts";
import { RewardBatch } from "../books/reward-batch.ts";
import { type SqlStore, inTransaction } from "../books/transaction.ts";

const REWARDS_AT_ONCE = 8192;

export interface SeedReward {
  purchase: Purchase;
  rewardAmount: number;
  /** Default: granted. */
  outcome?: Outcome;
  lotteryWin?: boolean;
  decidedAtMs?: number;
  refunds?: RefundRequest[];
}

function recordOf(reward: SeedReward, nowMs: number): RewardRecord {
  const { purchase, outcome = "granted", decidedAtMs = nowMs } = reward;
  return {
    verdict: outcome === "inactive" ? "paused" : outcome,
    rewardAmount: outcome === "granted" ? reward.rewardAmount : 0,
    draw: reward.lotteryWin ? "won" : "none",
    purchase,
    decidedAtMs,
    repaid: 0,
    stake: 0,
    counters: [],
    refunds: [],
  };
}

/** Creates the campaign if it is new, and skips ids that are already booked. */
export async function seedRewards(
  store: SqlStore,
  campaign: string,
  rules: Campaign,
  rewards: SeedReward[],
): Promise<void> {
  for (let start = 0; start === 0 || start < rewards.length; start += REWARDS_AT_ONCE) {
    const part = rewards.slice(start, start + REWARDS_AT_ONCE);
    await inTransaction(store, async (transaction) => {
      const accounts = await transaction.openCampaign(campaign, rules.currency);
      accounts.setBudget(rules.budget);
      const batch = await RewardBatch.read(
        accounts,
        part.map(({ purchase }) => purchase.transactionSn),
      );
      for (const reward of part) {
        const id = reward.purchase.transactionSn;
        if (batch.get(id) !== undefined) continue;
        const record = recordOf(reward, transaction.nowMs);
        batch.add(id, record, { from: "remaining", creditAfterMs: rules.creditAfterMs });
        for (const refund of reward.refunds ?? []) batch.refund(id, refund, record.decidedAtMs);
      }
      invariant(
        accounts.row.ceiling - accounts.row.spent <= remainingOf(accounts.row),
        "budget overspent",
      );
      await batch.save();
    });
  }
}

/** Strands money, as a Redis fault would. */
export function seedStranded(store: SqlStore, campaign: string, amount: number): Promise<void> {
  return inTransaction(store, async (transaction) => {
    const accounts = await transaction.campaign(campaign);
    invariant(accounts !== undefined, `there is no campaign ${campaign}`);
    accounts.move("stranded", "remaining", "stranded", amount, { detail: { cause: "generated" } });
  });
}
