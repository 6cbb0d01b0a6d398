// Decides whether a reward that the checkout was promised, and that the ledger lacks, may be paid.
import { allowedRewards } from "../../budget/rules/evaluate.ts";
import { couldWin } from "../../budget/rules/lottery.ts";
import type { Purchase } from "../../budget/rules/record.ts";
import type { Campaign } from "../../contracts/config/campaigns.ts";
import type { LostGrant } from "../act/ledger-actions.ts";
import { startOf } from "../days.ts";
import type { RunContext } from "./context.ts";
import type { RewardResult } from "./summaries.ts";

/** `method` is from the export, whose methods are read in lower case. */
function excludesMethod(
  { methods: { include, exclude = {} } = {} }: Campaign,
  method: string,
): boolean {
  const isIn = (list: object): boolean =>
    Object.keys(list).some((name) => name.toLowerCase() === method);
  return isIn(exclude) || (include !== undefined && !isIn(include));
}

/**
 * The export does not give the customer's tier, so this finds the one that best explains the
 * promised reward: the tier that earns exactly that, or else one that a cap could have reduced to it.
 */
function likeliestTier(
  rules: Campaign,
  purchase: Purchase & { purchasedAtMs: number },
  promised: number | null,
): string | undefined {
  const offers = [undefined, ...Object.keys(rules.cashbackPerMillionByTier)].map((tier) => ({
    tier,
    ...allowedRewards(rules, { ...purchase, tier }, purchase.purchasedAtMs),
  }));
  const offer =
    offers.find(({ cashback }) => cashback === promised) ??
    offers.find(({ prize }) => prize === promised) ??
    offers.find(({ cashback }) => cashback > (promised ?? 0));
  return offer?.tier;
}

/**
 * Returns the grant to pay, or the reason why it cannot be paid. The platform's export is the only
 * evidence of a lost grant, so the amount that it claims must fit the campaign's rules.
 */
export function lostGrantOrRefusal(
  { loaded, config }: RunContext,
  reward: RewardResult,
  drawKey: string | undefined,
): LostGrant | string {
  const { id: transactionSn, user_id: userId, campaign, currency, day, promised } = reward;
  const rules = Object.hasOwn(loaded.config.campaigns, campaign)
    ? loaded.config.campaigns[campaign]
    : undefined;
  if (rules?.currency !== currency) return `it names no campaign in ${currency}`;
  if (userId === null) return "the payment names no user";
  if (reward.refunded > 0) return "part of the purchase has been refunded";
  if (reward.method && excludesMethod(rules, reward.method)) {
    return `the campaign gives nothing for a payment by ${reward.method}`;
  }

  const purchasedAtMs = startOf(day, config.timeZone) + (reward.second_of_day ?? 0) * 1000;
  const purchase = {
    transactionSn,
    userId,
    merchantId: reward.merchant ?? "",
    amount: reward.amount ?? 0,
    purchasedAtMs,
  };
  const tier = likeliestTier(rules, purchase, promised);
  const { cashback, prize } = allowedRewards(rules, { ...purchase, tier }, purchasedAtMs);
  if (promised === null || promised > Math.max(cashback, prize)) {
    return "that is more than the rules allow";
  }
  if (promised > cashback && rules.lottery !== undefined && drawKey !== undefined) {
    const isWin = couldWin(drawKey, campaign, transactionSn, rules.lottery);
    if (!isWin) return "that is a lottery win, but its draw loses";
  }
  return { kind: "lostGrant", ...purchase, tier, currency, day, campaign, rewardAmount: promised };
}
