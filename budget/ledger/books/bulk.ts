// Booking without Redis, for generated data. It does not count towards caps.
import type { Outcome, Purchase, RefundRequest, RewardRecord } from "../../store/index.ts";
import type { Campaign } from "../../../contracts/config/campaigns.ts";
import { invariant } from "../../../contracts/errors.ts";
import { remainingOf } from "./campaign-book.ts";
import { RewardSheet } from "./reward-sheet.ts";
import { type Store, write } from "./writing.ts";

const REWARDS_AT_ONCE = 8192;

export interface BulkReward {
  purchase: Purchase;
  rewardAmount: number;
  /** Default: granted. */
  outcome?: Outcome;
  lotteryWin?: boolean;
  decidedAtMs?: number;
  refunds?: RefundRequest[];
}

function recordOf(reward: BulkReward, nowMs: number): RewardRecord {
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

/** Creates the campaign if it is new, and passes over known ids. */
export async function bookRewards(
  store: Store,
  campaign: string,
  rules: Campaign,
  rewards: BulkReward[],
): Promise<void> {
  for (let start = 0; start === 0 || start < rewards.length; start += REWARDS_AT_ONCE) {
    const part = rewards.slice(start, start + REWARDS_AT_ONCE);
    await write(store, async (writing) => {
      const book = await writing.openCampaign(campaign, rules.currency);
      book.setBudget(rules.budget);
      const sheet = await RewardSheet.read(
        book,
        part.map(({ purchase }) => purchase.transactionSn),
      );
      for (const reward of part) {
        const id = reward.purchase.transactionSn;
        if (sheet.get(id) !== undefined) continue;
        const record = recordOf(reward, writing.nowMs);
        sheet.add(id, record, { from: "remaining", creditAfterMs: rules.creditAfterMs });
        for (const refund of reward.refunds ?? []) sheet.refund(id, refund, record.decidedAtMs);
      }
      invariant(book.row.ceiling - book.row.spent <= remainingOf(book.row), "budget overspent");
      await sheet.save();
    });
  }
}

/** Sets money aside as a Redis fault would. */
export function strand(store: Store, campaign: string, amount: number): Promise<void> {
  return write(store, async (writing) => {
    const book = await writing.campaign(campaign);
    invariant(book !== undefined, `there is no campaign ${campaign}`);
    book.move("stranded", "remaining", "stranded", amount, { detail: { cause: "generated" } });
  });
}
