import type { Campaign } from "../../../contracts/config/campaigns.ts";
import type { CampaignStatus } from "../../../contracts/messages/campaign.ts";
import {
  type CampaignSnapshot,
  type QuoteResult,
  SidecarScripts,
} from "../../store/sidecar-scripts.ts";
import { buildGrantRequest } from "../../rules/grant-request.ts";
import { counterChanges } from "../../rules/counters.ts";
import { evaluatePurchase } from "../../rules/evaluate.ts";
import {
  decodeRecord,
  encodeRecord,
  type Purchase,
  type RewardRecord,
} from "../../rules/record.ts";
import { awaitsPurchase, type RefundRequest, withRefund } from "../../rules/refund.ts";
import { oddsFor } from "../../rules/lottery.ts";
import { missingField } from "../../rules/required-fields.ts";
import {
  answerOf,
  type Conflict,
  type Declined,
  PENDING,
  type Quote,
  type RewardResult,
} from "./answers.ts";
import { BurnRate, exhaustsAt } from "./burn-rate.ts";
import { AGAIN, type Attempt, beforeDeadline, NOT_YET } from "./deadline.ts";
import { GrantQueue } from "./grant-queue.ts";
import type { Dependencies } from "./dependencies.ts";

export const MAX_PARTIAL_REFUNDS = 100;

export type RefundAnswer =
  /** `rewardAmount` is what this refund took back. */
  | { outcome: "refunded" | "voided" | "pending"; rewardAmount: number }
  | { outcome: "too_many_refunds" }
  | Conflict;

export interface RewardServiceOptions {
  campaign: string;
  shadow?: boolean;
  minReplicas?: number | undefined;
}

/** Everything that a sidecar does for one campaign. No call outlasts the deadline. */
export class RewardService {
  /** The currency that the campaign is booked in, once Redis has shown it. */
  bookedCurrency: string | undefined;
  readonly #campaign: string;
  readonly #dependencies: Dependencies;
  readonly #isShadow: boolean;
  readonly #scripts: SidecarScripts;
  readonly #queue: GrantQueue;
  readonly #burnRate = new BurnRate();

  constructor(
    { campaign, shadow = false, minReplicas }: RewardServiceOptions,
    dependencies: Dependencies,
  ) {
    const { redis, newLinkId } = dependencies;
    this.#campaign = campaign;
    this.#dependencies = dependencies;
    this.#isShadow = shadow;
    this.#scripts = new SidecarScripts({ redis, newLinkId, campaign, shadow, minReplicas });
    this.#queue = new GrantQueue(campaign, this.#scripts, dependencies);
  }

  reward(rules: Campaign, purchase: Purchase): Promise<RewardResult> {
    const { clock, drawKey } = this.#dependencies;
    const nowMs = clock.nowMs();
    const request = buildGrantRequest(purchase, {
      campaign: this.#campaign,
      rules,
      drawKey,
      nowMs,
    });
    return this.#queue.decide(request, nowMs);
  }

  async recorded(transactionSn: string): Promise<RewardRecord | "unknown" | "pending"> {
    const attempt = async (): Promise<RewardRecord | "unknown"> => {
      const snapshot = await this.#scripts.readReplicated(transactionSn);
      const record = await this.#recordOf(transactionSn, snapshot);
      return record === undefined || awaitsPurchase(record) ? "unknown" : record;
    };
    return (await beforeDeadline(this.#dependencies, attempt)) ?? "pending";
  }

  /** The answer is `pending` until SQL has the refund, since nothing could bring a lost one back. */
  async refund(transactionSn: string, request: RefundRequest): Promise<RefundAnswer> {
    const attempt = (): Attempt<RefundAnswer> => this.#tryRefund(transactionSn, request);
    return (await beforeDeadline(this.#dependencies, attempt)) ?? PENDING;
  }

  async quote(rules: Campaign, purchase: Purchase): Promise<Quote | Declined> {
    if (missingField(rules, purchase) !== undefined) return { outcome: "incomplete" };
    const evaluation = evaluatePurchase(rules, purchase, this.#dependencies.clock.nowMs());
    const attempt = (): Promise<QuoteResult> =>
      this.#scripts.quote(purchase.userId, evaluation, rules.currency);
    const result = await beforeDeadline(this.#dependencies, attempt);
    if (result === undefined) return PENDING;

    const [verdict, rewardAmount, prize] = result;
    if (verdict === "wrong_currency") return { outcome: verdict };
    const answer = answerOf({ verdict, rewardAmount });
    if (!prize || rules.lottery === undefined) return answer;
    return { ...answer, lottery: { oneIn: oddsFor(rules.lottery, purchase.tier), prize } };
  }

  /** Returns undefined if Redis is unreachable or fenced. */
  status(): Promise<CampaignStatus | undefined> {
    return beforeDeadline(this.#dependencies, async () =>
      this.#statusOf(await this.#scripts.read()),
    );
  }

  /** The total of one of the caps' counters, or undefined if Redis is unreachable or fenced. */
  counter(name: string): Promise<number | undefined> {
    return beforeDeadline(this.#dependencies, () => this.#scripts.readCounter(name));
  }

  /** Takes effect in Redis at once. Returns undefined unless the ledger has booked it by the deadline. */
  pause(paused: boolean): Promise<CampaignStatus | undefined> {
    let isApplied = false;
    return beforeDeadline(this.#dependencies, async (): Attempt<CampaignStatus | undefined> => {
      // The change is written only once, so that a resume that is still waiting cannot undo a later pause.
      if (!isApplied) await this.#scripts.pause(paused);
      isApplied = true;
      const snapshot = await this.#scripts.read();
      if (snapshot.paused !== paused) return undefined;
      return snapshot.isPauseBooked ? this.#statusOf(snapshot) : NOT_YET;
    });
  }

  /**
   * Call this a few times a second. It measures the burn rate, and keeps this sidecar's idea of the
   * outbox position fresh, so that it would notice a Redis that was rolled back.
   */
  async watch(rules: Campaign): Promise<CampaignStatus> {
    const { clock } = this.#dependencies;
    if (this.#isShadow) await this.#scripts.openShadow(rules, clock.nowMs());
    const snapshot = await this.#scripts.read();
    this.#burnRate.observe({ atMs: clock.nowMs(), granted: snapshot.granted });
    return this.#statusOf(snapshot);
  }

  #statusOf({ status, currency, budget, granted, stranded }: CampaignSnapshot): CampaignStatus {
    this.bookedCurrency = currency;
    const atMs = this.#dependencies.clock.nowMs();
    const remaining = budget - granted - stranded;
    const burnPerSecond = status === "open" ? this.#burnRate.perSecond({ atMs, granted }) : 0;
    const forecast = { burnPerSecond, exhaustsAt: exhaustsAt(remaining, burnPerSecond, atMs) };
    return { status, currency, budget, granted, stranded, remaining, ...forecast };
  }

  /** The transaction's record, from the ledger if Redis may have dropped it. */
  async #recordOf(
    transactionSn: string,
    snapshot: CampaignSnapshot,
  ): Promise<RewardRecord | undefined> {
    const [text] = snapshot.mayBeOnlyInSql
      ? await this.#dependencies.askLedger(this.#campaign, [transactionSn])
      : [snapshot.record];
    return text ? decodeRecord(transactionSn, text) : undefined;
  }

  // The first attempt writes the refund to Redis. Later ones find it there, as a caller's replay would,
  // and answer once it is booked. If Redis loses it meanwhile, they write it again.
  async #tryRefund(transactionSn: string, request: RefundRequest): Attempt<RefundAnswer> {
    const snapshot = await this.#scripts.read(transactionSn);
    const before = await this.#recordOf(transactionSn, snapshot);
    const after = withRefund(before, request, this.#dependencies.clock.nowMs());
    const refund = after.refunds.find(({ refundId }) => refundId === request.refundId);
    if (refund !== undefined && !refund.isFromEvent && refund.amount !== request.amount) {
      return { outcome: "conflict", field: "amount" };
    }
    const takenBack = refund?.takenBack ?? 0;

    if (after === before) {
      if (!snapshot.areRefundsBooked) return NOT_YET;
      const isVoid = after.verdict === "voided" && request.amount === undefined;
      return { outcome: isVoid ? "voided" : "refunded", rewardAmount: takenBack };
    }
    if (request.amount !== undefined && after.refunds.length > MAX_PARTIAL_REFUNDS) {
      return { outcome: "too_many_refunds" };
    }
    const isReplaced = await this.#scripts.refund({
      transactionSn,
      expected: snapshot.record ?? "",
      answersVersion: snapshot.answersVersion,
      record: encodeRecord(after),
      takenBack,
      counters: counterChanges([before], [after]),
    });
    return isReplaced ? NOT_YET : AGAIN;
  }
}
