// Events that release 0.1.0 published have no `restore_data`, so they give a reward's amount but not
// its purchase. If a gap includes such events, these functions estimate what is missing.
import type { Campaign } from "../../../contracts/config/campaigns.ts";
import { counterOf, userTotal } from "../../rules/counters.ts";
import type { Refund, RewardRecord } from "../../rules/record.ts";
import { netOf } from "../../rules/refund.ts";
import type { GapEvent } from "./event-file.ts";

const MILLION = 1_000_000n;

function divideRoundingUp(dividend: bigint, divisor: bigint): number {
  return Number((dividend + divisor - 1n) / divisor);
}

/** The smallest purchase that earns the reward. Partial refunds are measured against it. */
function leastPurchaseFor(event: GapEvent, rules: Campaign | undefined): number {
  const { reward_amount: reward = 0, lottery_win: isWin } = event;
  // A win above the lottery's limit was paid as cashback.
  const isPrize = isWin && reward <= (rules?.lottery?.max ?? Infinity);
  if (isPrize || !rules?.cashbackPerMillion) return reward;
  return divideRoundingUp(BigInt(reward) * MILLION, BigInt(rules.cashbackPerMillion));
}

export function estimateRecord(event: GapEvent, rules: Campaign | undefined): RewardRecord {
  const { transaction_sn: transactionSn = "", user_id: userId = "" } = event;
  const purchase = { transactionSn, userId, amount: leastPurchaseFor(event, rules) };
  const decidedAtMs = Date.parse(event.timestamp);
  const counters = rules?.caps.flatMap(
    (cap) => counterOf(cap, purchase, decidedAtMs, rules.timeZone) ?? [],
  );
  return {
    verdict: "granted",
    rewardAmount: event.reward_amount ?? 0,
    purchase,
    isFromEvent: true,
    decidedAtMs,
    counters: counters?.filter((name) => name !== userTotal(userId)) ?? [],
    refunds: [],
    draw: "none",
    stake: 0,
    repaid: 0,
  };
}

export function estimateRefund(event: GapEvent, record: RewardRecord): Refund {
  const { refund_id: refundId = "", reward_amount: takenBack = 0 } = event;
  const whole = record.purchase?.amount ?? record.purchase?.rewardAmount ?? record.rewardAmount;
  const part = divideRoundingUp(BigInt(takenBack) * BigInt(whole), BigInt(record.rewardAmount));
  const amount = takenBack === netOf(record) ? undefined : part;
  return { refundId, amount, takenBack, atMs: Date.parse(event.timestamp), isFromEvent: true };
}
