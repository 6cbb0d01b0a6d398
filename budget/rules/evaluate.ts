// Applies the rules that need no running total. `lua/shared/reward.lua` applies those that do.
import type { Campaign } from "../../contracts/config/campaigns.ts";
import { counterOf, MAX_LATE_MS, userTotal } from "./counters.ts";
import { portionOf } from "./money.ts";
import type { InactiveReason, Purchase } from "./record.ts";

const NO_LIMIT = -1;
/** How far ahead of a sidecar's clock a purchase may be dated. */
export const MAX_CLOCK_SKEW_MS = 5 * 60_000;

export interface Evaluation {
  refusal: InactiveReason | undefined;
  /**
   * The reward without a lottery win, whether it is a share of the purchase or a fixed sum. Of the
   * caps, only `maxPerPayment` has been applied.
   */
  cashback: number;
  /** How much of the purchase must be kept for any of the reward to be kept. */
  minKept?: number | undefined;
  /** What a win refunds, unless the cashback is more. It is 0 when there is no draw. */
  stake: number;
  /** How many draws one user may have. */
  maxDraws: number;
  /** The counters that the reward is added to, each with its cap. The user's total comes first. */
  limits: [counter: string, limit: number][];
}

function takesPart(lists: Campaign["merchants" | "methods"], name: string): boolean {
  if (lists === undefined) return true;
  const { include, exclude = {} } = lists;
  return (include === undefined || Object.hasOwn(include, name)) && !Object.hasOwn(exclude, name);
}

function refusalOf(rules: Campaign, purchase: Purchase, atMs: number): InactiveReason | undefined {
  if (atMs < (rules.startsAtMs ?? 0)) return "not_started";
  if (atMs >= (rules.endsAtMs ?? Infinity)) return "ended";
  if ((purchase.amount ?? Infinity) < rules.minPurchase) return "below_minimum";
  const { merchantId = "", method } = purchase;
  if (!takesPart(rules.merchants, merchantId)) return "merchant";
  // A sidecar refuses a new request that lacks the method. So a purchase without one was granted
  // before the campaign listed methods, or is a lost grant whose payment does not name it.
  return method === undefined || takesPart(rules.methods, method) ? undefined : "method";
}

/** What a purchase earns before the lottery and the caps. */
function baseRewardOf(rules: Campaign, purchase: Purchase): { asked: number; isFixed?: boolean } {
  const { amount = 0, rewardAmount, tier } = purchase;
  if (rewardAmount !== undefined) return { asked: rewardAmount };
  const { cashbackPerMillionByTier: byTier, fixedReward } = rules;
  const tierRate = tier !== undefined && Object.hasOwn(byTier, tier) ? byTier[tier] : undefined;
  if (tierRate === undefined && fixedReward !== undefined) {
    return { asked: fixedReward, isFixed: true };
  }
  return { asked: portionOf(amount, tierRate ?? rules.cashbackPerMillion, 1_000_000) };
}

export function evaluatePurchase(rules: Campaign, purchase: Purchase, nowMs: number): Evaluation {
  const { amount = 0, purchasedAtMs = nowMs } = purchase;
  // A purchase that is dated by a clock that jumped forward must not open another day's budget.
  const atMs = purchasedAtMs > nowMs + MAX_CLOCK_SKEW_MS ? nowMs : purchasedAtMs;
  let refusal = refusalOf(rules, purchase, atMs);
  const total: [string, number] = [userTotal(purchase.userId), NO_LIMIT];
  const limits = [total];
  for (const cap of rules.caps) {
    if (cap.per === "userId" && cap.every === undefined) {
      total[1] = cap.max;
      continue;
    }
    const counter = counterOf(cap, purchase, atMs, rules.timeZone);
    if (counter !== undefined) limits.push([counter, cap.max]);
    if (cap.every !== undefined && nowMs - atMs > MAX_LATE_MS) refusal ??= "too_late";
  }
  if (refusal !== undefined) {
    return { refusal, cashback: 0, stake: 0, maxDraws: 0, limits: [total] };
  }

  const maxPerPayment = rules.maxPerPayment ?? Infinity;
  const { asked, isFixed } = baseRewardOf(rules, purchase);
  const minKept = isFixed && rules.minPurchase > 0 ? rules.minPurchase : undefined;
  const stake = Math.min(amount, rules.lottery?.max ?? 0, maxPerPayment);
  const maxDraws = rules.lottery?.drawsPerUser ?? Number.MAX_SAFE_INTEGER;
  return { refusal, cashback: Math.min(asked, maxPerPayment), minKept, stake, maxDraws, limits };
}

export interface AllowedRewards {
  cashback: number;
  /** The reward with a lottery win. It is 0 when there is no draw. */
  prize: number;
  /** Whether the user's earlier purchases can make a smaller reward correct. A larger one never is. */
  mayBeTrimmed: boolean;
}

/** The most that the rules allow for a purchase. One without a time of its own counts as made at `atMs`. */
export function allowedRewards(rules: Campaign, purchase: Purchase, atMs: number): AllowedRewards {
  const { cashback, stake } = evaluatePurchase(rules, purchase, purchase.purchasedAtMs ?? atMs);
  const prize = stake > 0 ? Math.max(stake, cashback) : 0;
  return { cashback, prize, mayBeTrimmed: rules.caps.length > 0 || stake > 0 };
}
