// Oscar runs unchanged, so it asks for no reward. This does what a shop would add to its checkout.
import { Registry } from "@prometheus-io/client";
import { createRewardsClient } from "../../../client/index.ts";
import { createLogger } from "../../../service/log.ts";
import { LATE_REWARDS } from "../../demo-shop/deadline.ts";
import { type Payment, Payments } from "../../demo-shop/payments.ts";
import { type RewardRequests, startRewardRequests } from "../../demo-shop/promotion.ts";
import type { VisitPlan } from "../../rehearsal/plan.ts";
import type { Endpoint } from "../../shared/api.ts";
import { readUntil } from "../../shared/wait.ts";
import { CAMPAIGN } from "../site.ts";

const REFUNDS_AT_ONCE = 3;

export interface RefundRecord {
  transactionSn: string;
  outcome: string;
  /** The reward that the sidecar said it had taken back. */
  rewardAmount: number;
}

export class Checkout implements AsyncDisposable {
  readonly refunds: RefundRecord[] = [];
  readonly #sidecar: Endpoint;
  readonly #payments = new Payments(":memory:");
  readonly #metrics = new Registry();
  readonly #rewards: RewardRequests;

  constructor(sidecar: Endpoint) {
    this.#sidecar = sidecar;
    const context = { metrics: this.#metrics, log: createLogger("checkout", "error") };
    this.#rewards = startRewardRequests(sidecar, this.#payments, context);
  }

  /** The amount is the visit's seeded one, because the sample bank files are in yen. */
  async pay(order: string, { userId, amount }: VisitPlan): Promise<void> {
    const payment: Payment = {
      transactionSn: order,
      userId,
      merchantId: "kitchen",
      amount,
      paidAt: new Date().toISOString(),
      campaign: CAMPAIGN,
      rewardOutcome: "pending",
      rewardAmount: 0,
    };
    this.#payments.add(payment);
    await this.#rewards.request(payment);
  }

  /** Refunds half of each of the last few of these orders that have had no refund yet. */
  async refundSome(orders: Set<string | undefined>, signal: AbortSignal): Promise<void> {
    const client = createRewardsClient(this.#sidecar);
    const refunded = new Set(this.refunds.map((refund) => refund.transactionSn));
    const open = this.#payments
      .all()
      .filter(({ transactionSn }) => orders.has(transactionSn) && !refunded.has(transactionSn));
    for (const { transactionSn, amount } of open.slice(-REFUNDS_AT_ONCE)) {
      const refund = { transactionSn, refundId: "half", amount: amount / 2 };
      const { outcome, rewardAmount } = await readUntil(
        () => client.refund(CAMPAIGN, refund),
        (answer) => answer.outcome !== "pending",
        { signal, limitMs: 10_000 },
      );
      this.refunds.push({ transactionSn, outcome, rewardAmount });
    }
  }

  /** The payments, once no reward is pending or a minute has passed. */
  async settledPayments(signal: AbortSignal): Promise<Payment[]> {
    const pending = (): Promise<Payment[]> => Promise.resolve(this.#payments.pending());
    await readUntil(pending, (all) => all.length === 0, { signal });
    return this.#payments.all();
  }

  async lateRewards(): Promise<number> {
    const counter = await this.#metrics.getSingleMetric(LATE_REWARDS)?.get();
    return counter?.values[0]?.value ?? NaN;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#rewards.stop();
    this.#payments.close();
  }
}
