import type { Campaign } from "../../../contracts/config/campaigns.ts";
import type { CampaignStatus } from "../../../contracts/messages/campaign.ts";
import { type Reading, SidecarScripts } from "../../store/sidecar-scripts.ts";
import { draftFor } from "../../rules/draft.ts";
import { counterChanges } from "../../rules/counters.ts";
import { offerFor } from "../../rules/offer.ts";
import {
  decodeRecord,
  encodeRecord,
  type Purchase,
  type RewardRecord,
} from "../../rules/record.ts";
import { awaitsPurchase, type RefundRequest, withRefund } from "../../rules/refund.ts";
import { missingField } from "../../rules/required-fields.ts";
import { type Conflict, type Declined, PENDING, type RewardResult } from "./answers.ts";
import { Burn, exhaustsAt } from "./burn.ts";
import { AGAIN, type Attempt, beforeDeadline, NOT_YET } from "./deadline.ts";
import { GrantQueue } from "./grant-queue.ts";
import type { Ports } from "./ports.ts";
import { countersToQuote, type Quote, quoteFor } from "./quote.ts";

export const MAX_PARTIAL_REFUNDS = 100;

export type RefundAnswer =
  /** `rewardAmount` is what this refund took back. */
  | { outcome: "refunded" | "voided" | "pending"; rewardAmount: number }
  | { outcome: "too_many_refunds" }
  | Conflict;

export interface TellerOptions {
  campaign: string;
  shadow?: boolean;
  minReplicas?: number | undefined;
}

/** Everything that a sidecar does for one campaign. No call outlasts the deadline. */
export class Teller {
  /** The currency that the campaign is booked in, once Redis has shown it. */
  bookedCurrency: string | undefined;
  readonly #campaign: string;
  readonly #ports: Ports;
  readonly #isShadow: boolean;
  readonly #scripts: SidecarScripts;
  readonly #queue: GrantQueue;
  readonly #burn = new Burn();

  constructor({ campaign, shadow = false, minReplicas }: TellerOptions, ports: Ports) {
    const { redis, newMark } = ports;
    this.#campaign = campaign;
    this.#ports = ports;
    this.#isShadow = shadow;
    this.#scripts = new SidecarScripts({ redis, newMark, campaign, shadow, minReplicas });
    this.#queue = new GrantQueue(campaign, this.#scripts, ports);
  }

  reward(rules: Campaign, purchase: Purchase): Promise<RewardResult> {
    const { clock, drawKey } = this.#ports;
    const nowMs = clock.nowMs();
    const draft = draftFor(purchase, { campaign: this.#campaign, rules, drawKey, nowMs });
    return this.#queue.decide(draft, nowMs);
  }

  async recorded(transactionSn: string): Promise<RewardRecord | "unknown" | "pending"> {
    const attempt = async (): Promise<RewardRecord | "unknown"> => {
      const reading = await this.#scripts.readReplicated(transactionSn);
      const record = await this.#recordOf(transactionSn, reading);
      return record === undefined || awaitsPurchase(record) ? "unknown" : record;
    };
    return (await beforeDeadline(this.#ports, attempt)) ?? "pending";
  }

  /** The answer is `pending` until SQL has the refund, since nothing could bring a lost one back. */
  async refund(transactionSn: string, request: RefundRequest): Promise<RefundAnswer> {
    const attempt = (): Attempt<RefundAnswer> => this.#tryRefund(transactionSn, request);
    return (await beforeDeadline(this.#ports, attempt)) ?? PENDING;
  }

  async quote(rules: Campaign, purchase: Purchase): Promise<Quote | Declined> {
    if (missingField(rules, purchase) !== undefined) return { outcome: "incomplete" };
    const offer = offerFor(rules, purchase, this.#ports.clock.nowMs());
    const counters = countersToQuote(purchase, offer);
    const now = await beforeDeadline(this.#ports, () => this.#scripts.read(undefined, counters));
    if (now === undefined) return PENDING;
    if (now.currency !== rules.currency) return { outcome: "wrong_currency" };
    return quoteFor(rules, purchase, offer, now);
  }

  /** Undefined when Redis cannot say. */
  status(): Promise<CampaignStatus | undefined> {
    return beforeDeadline(this.#ports, async () => this.#statusOf(await this.#scripts.read()));
  }

  /** Takes effect in Redis at once. Undefined unless SQL has it too by the deadline. */
  pause(paused: boolean): Promise<CampaignStatus | undefined> {
    let isApplied = false;
    return beforeDeadline(this.#ports, async (): Attempt<CampaignStatus | undefined> => {
      // Only once, so that a resume that still waits for the ledger cannot undo a later pause.
      if (!isApplied) await this.#scripts.pause(paused);
      isApplied = true;
      const reading = await this.#scripts.read();
      if (reading.paused !== paused) return undefined;
      return reading.isPauseBooked ? this.#statusOf(reading) : NOT_YET;
    });
  }

  /** To be called a few times a second: it measures the burn rate, and notes how far Redis has come. */
  async watch(rules: Campaign): Promise<CampaignStatus> {
    const { clock } = this.#ports;
    if (this.#isShadow) await this.#scripts.openShadow(rules, clock.nowMs());
    const reading = await this.#scripts.read();
    this.#burn.observe({ atMs: clock.nowMs(), granted: reading.granted });
    return this.#statusOf(reading);
  }

  #statusOf({ status, currency, budget, granted, stranded }: Reading): CampaignStatus {
    this.bookedCurrency = currency;
    const atMs = this.#ports.clock.nowMs();
    const remaining = budget - granted - stranded;
    const burnPerSecond = status === "open" ? this.#burn.perSecond({ atMs, granted }) : 0;
    const forecast = { burnPerSecond, exhaustsAt: exhaustsAt(remaining, burnPerSecond, atMs) };
    return { status, currency, budget, granted, stranded, remaining, ...forecast };
  }

  /** The transaction's record, from the ledger if Redis may have dropped it. */
  async #recordOf(transactionSn: string, reading: Reading): Promise<RewardRecord | undefined> {
    const [text] = reading.mayBeOnlyInSql
      ? await this.#ports.askLedger(this.#campaign, [transactionSn])
      : [reading.record];
    return text ? decodeRecord(transactionSn, text) : undefined;
  }

  // The first attempt writes the refund to Redis. Later ones find it there, as a caller's replay would,
  // and answer once it is booked. If Redis loses it meanwhile, they write it again.
  async #tryRefund(transactionSn: string, request: RefundRequest): Attempt<RefundAnswer> {
    const reading = await this.#scripts.read(transactionSn);
    const before = await this.#recordOf(transactionSn, reading);
    const after = withRefund(before, request, this.#ports.clock.nowMs());
    const refund = after.refunds.find(({ refundId }) => refundId === request.refundId);
    if (refund !== undefined && !refund.isFromEvent && refund.amount !== request.amount) {
      return { outcome: "conflict", field: "amount" };
    }
    const takenBack = refund?.takenBack ?? 0;

    if (after === before) {
      if (!reading.areRefundsBooked) return NOT_YET;
      const isVoid = after.verdict === "voided" && request.amount === undefined;
      return { outcome: isVoid ? "voided" : "refunded", rewardAmount: takenBack };
    }
    if (request.amount !== undefined && after.refunds.length > MAX_PARTIAL_REFUNDS) {
      return { outcome: "too_many_refunds" };
    }
    const isReplaced = await this.#scripts.refund({
      transactionSn,
      expected: reading.record ?? "",
      memory: reading.memory,
      record: encodeRecord(after),
      takenBack,
      counters: counterChanges([before], [after]),
    });
    return isReplaced ? NOT_YET : AGAIN;
  }
}
