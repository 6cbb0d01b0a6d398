import type { Campaign } from "../../../contracts/config/campaigns.ts";
import type { CampaignStatus } from "../../../contracts/messages/campaign.ts";
import type { Purchase, RewardRecord } from "../../rules/record.ts";
import type { RefundRequest } from "../../rules/refund.ts";
import {
  type Answer,
  answerTo,
  type Declined,
  isAnswer,
  PENDING,
  type Quote,
  type RewardResult,
} from "./answers.ts";
import type { RewardService, RefundAnswer } from "./reward-service.ts";

/** What a checkout can ask, in either mode. */
export type CheckoutRewards = Pick<RewardService, "reward" | "refund" | "quote" | "recorded">;

function asShadowAnswer({ outcome, rewardAmount, reason }: Answer): Answer {
  const shadow = { outcome, rewardAmount, ...(reason && { reason }) };
  return { outcome: "inactive", rewardAmount: 0, reason: "shadow", shadow };
}

/**
 * Decides on separate Redis keys and grants nothing. Transactions that were decided for real, before
 * the switch to shadow, keep their answer and can still be refunded.
 */
export class ShadowRewardService implements CheckoutRewards {
  readonly #real: RewardService;
  readonly #shadow: RewardService;

  constructor(real: RewardService, shadow: RewardService) {
    this.#real = real;
    this.#shadow = shadow;
  }

  async reward(rules: Campaign, purchase: Purchase): Promise<RewardResult> {
    const [real, answer] = await Promise.all([
      this.#real.recorded(purchase.transactionSn),
      this.#shadow.reward(rules, purchase),
    ]);
    if (real === "pending") return PENDING;
    if (real !== "unknown") return answerTo(purchase, real);
    return isAnswer(answer) ? asShadowAnswer(answer) : answer;
  }

  async refund(transactionSn: string, request: RefundRequest): Promise<RefundAnswer> {
    const real = await this.#real.recorded(transactionSn);
    if (real === "pending") return PENDING;
    if (real !== "unknown") return this.#real.refund(transactionSn, request);
    const answer = await this.#shadow.refund(transactionSn, request);
    return "rewardAmount" in answer ? { ...answer, rewardAmount: 0 } : answer;
  }

  async quote(rules: Campaign, purchase: Purchase): Promise<Quote | Declined> {
    const quote = await this.#shadow.quote(rules, purchase);
    return isAnswer(quote) ? asShadowAnswer(quote) : quote;
  }

  recorded(transactionSn: string): Promise<RewardRecord | "unknown" | "pending"> {
    return this.#real.recorded(transactionSn);
  }

  status(): Promise<CampaignStatus | undefined> {
    return this.#shadow.status();
  }

  watch(rules: Campaign): Promise<CampaignStatus> {
    return this.#shadow.watch(rules);
  }
}
