// The promotion as a shop would write it without Surgegate, for the demo to compare with.
import { allowedRewards } from "../../budget/rules/evaluate.ts";
import type { ServiceContext } from "../../service/service.ts";
import { seededRandom } from "../shared/random.ts";
import type { Payments } from "./payments.ts";
import type { Promotion } from "./promotion.ts";

/** Reads the budget, takes the payment, and writes the budget back. Checkouts that overlap race. */
export function unprotectedPromotion(context: ServiceContext, payments: Payments): Promotion {
  const [campaign = null, rules] = Object.entries(context.loaded().config.campaigns)[0] ?? [];
  const random = seededRandom(1);
  let remaining = rules?.budget ?? 0;

  return {
    checkout: async (pay) => {
      const remainingAsRead = remaining;
      const payment = await pay(campaign);
      if (rules === undefined) return payment;

      const { transactionSn, userId, amount } = payment;
      const { cashback, prize } = allowedRewards(
        rules,
        { transactionSn, userId, amount },
        Date.now(),
      );
      const wins = rules.lottery !== undefined && random() < 1 / rules.lottery.oneIn;
      const offer = wins ? prize : cashback;
      const fits = offer <= remainingAsRead;
      if (fits) remaining = remainingAsRead - offer;

      const reward = { outcome: fits ? "granted" : "exhausted", rewardAmount: fits ? offer : 0 };
      payments.recordReward(transactionSn, reward);
      return { ...payment, rewardOutcome: reward.outcome, rewardAmount: reward.rewardAmount };
    },
    stop: () => Promise.resolve(),
  };
}
