// How the shop asks for rewards. It follows the recipe in docs/checkout.md.
import { createRewardsClient } from "../../client/index.ts";
import { every } from "../../service/every.ts";
import type { ServiceContext } from "../../service/service.ts";
import type { Payment, Payments } from "./payments.ts";
import { RewardTiming } from "./reward-timing.ts";

export interface Promotion {
  /** Calls `pay`, and returns the payment with its reward. */
  checkout(pay: (campaign: string | null) => Promise<Payment>): Promise<Payment>;
  stop(): Promise<void>;
}

export function surgegatePromotion(context: ServiceContext, payments: Payments): Promotion {
  const rewards = createRewardsClient({
    url: context.loaded().config.sidecar?.url ?? "",
    token: context.secrets.key("SURGEGATE_SHOP_TOKEN"),
  });

  const timing = new RewardTiming(context.metrics);

  /** The payment has committed, marked `pending`, so a crash from here on loses nothing. */
  async function ask(payment: Payment): Promise<Payment> {
    const { campaign, transactionSn, userId, merchantId, amount, paidAt } = payment;
    if (campaign === null) return payment;
    const purchase = { transactionSn, userId, merchantId, amount, purchasedAt: paidAt };
    const reward = await timing.measure(() => rewards.reward(campaign, purchase));
    payments.recordReward(transactionSn, reward);
    return { ...payment, rewardOutcome: reward.outcome, rewardAmount: reward.rewardAmount };
  }

  const replay = every(
    1000,
    async () => void (await Promise.all(payments.oldestPending().map(ask))),
    (error) => context.log.error({ err: error }, "replaying pending rewards failed"),
  );

  return {
    checkout: async (pay) => {
      const [campaign = null] = Object.keys(context.loaded().config.campaigns);
      return ask(await pay(campaign));
    },
    stop: () => replay.stop(),
  };
}
