// How the shop asks for rewards. It follows the recipe in docs/guides/checkout.md.
import { type ClientOptions, createRewardsClient, type RewardsClient } from "../../client/index.ts";
import { every } from "../../service/every.ts";
import type { ServiceContext } from "../../service/service.ts";
import type { Payment, Payments } from "./payments.ts";
import { lateRewardCounter } from "./deadline.ts";

/** No customer waits for a replay, and a short deadline would only add retries to a slow sidecar. */
const REPLAY_DEADLINE_MS = 5000;
const REPLAYS_AT_ONCE = 20;

export interface Promotion {
  /** Calls `pay`, and returns the payment with its reward. */
  checkout(pay: (campaign: string | null) => Promise<Payment>): Promise<Payment>;
  stop(): Promise<void>;
}

export interface RewardRequests {
  /** Asks for the reward of a payment that has been stored. What stays pending is asked for again. */
  request(payment: Payment): Promise<Payment>;
  stop(): Promise<void>;
}

export function startRewardRequests(
  sidecar: ClientOptions,
  payments: Payments,
  context: Pick<ServiceContext, "metrics" | "log">,
): RewardRequests {
  const forCheckouts = createRewardsClient(sidecar);
  const forReplays = createRewardsClient({ ...sidecar, deadlineMs: REPLAY_DEADLINE_MS });
  const countIfLate = lateRewardCounter(context.metrics);

  /** The payment has committed, marked `pending`, so a crash from here on loses nothing. */
  async function requestReward(rewards: RewardsClient, payment: Payment): Promise<Payment> {
    const { campaign, transactionSn, userId, merchantId, amount, paidAt } = payment;
    if (campaign === null) return payment;
    const purchase = { transactionSn, userId, merchantId, amount, purchasedAt: paidAt };
    const reward = await rewards.reward(campaign, purchase);
    payments.recordReward(transactionSn, reward);
    return { ...payment, rewardOutcome: reward.outcome, rewardAmount: reward.rewardAmount };
  }

  async function replayPending(signal: AbortSignal): Promise<void> {
    const pending = payments.pending();
    while (pending.length > 0 && !signal.aborted) {
      const some = pending.splice(0, REPLAYS_AT_ONCE);
      await Promise.all(some.map((payment) => requestReward(forReplays, payment)));
    }
  }
  const replay = every(1000, replayPending, (error) =>
    context.log.error({ err: error }, "replaying pending rewards failed"),
  );

  return {
    request: (payment) => countIfLate(requestReward(forCheckouts, payment)),
    stop: () => replay.stop(),
  };
}

export function surgegatePromotion(context: ServiceContext, payments: Payments): Promotion {
  const sidecar = {
    url: context.loaded().config.sidecar?.url ?? "",
    token: context.secrets.key("SURGEGATE_SHOP_TOKEN"),
  };
  const rewards = startRewardRequests(sidecar, payments, context);
  return {
    checkout: async (pay) => {
      const [campaign = null] = Object.keys(context.loaded().config.campaigns);
      return rewards.request(await pay(campaign));
    },
    stop: () => rewards.stop(),
  };
}
