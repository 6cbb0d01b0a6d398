import type { Campaign } from "../../contracts/config/campaigns.ts";
import { keyIdOf, oddsFor, wins } from "./lottery.ts";
import { type Evaluation, evaluatePurchase } from "./evaluate.ts";
import { type DrawTerms, encodeRecord, type InactiveReason, type Purchase } from "./record.ts";
import { missingField } from "./required-fields.ts";

/** All that can be said of a purchase before Redis decides it. */
export interface GrantRequest {
  purchase: Purchase;
  evaluation: Evaluation;
  /** The currency of the rules. Redis decides nothing in another than the campaign is booked in. */
  currency: string;
  /** It lacks a field that the rules need, so it can be given a recorded answer but no new one. */
  isIncomplete: boolean;
  /** The evaluation's, or `voided` if partial refunds that came first add up to the purchase. */
  refusal: InactiveReason | "voided" | undefined;
  /** Its record, should it be granted the cashback in full. */
  record: string;
  draw: { wins: boolean; maxDraws: number } | undefined;
  /** Whether the config limits each reward, so that none counts as oversized. */
  hasMaxPerPayment: boolean;
  /** Redis's `answersVersion` from just before SQL said that the id has no answer. */
  lookedUpAtVersion: string | undefined;
  /** A tombstone of partial refunds, which is no answer. The ledger applies them to the reward. */
  replaces: string | undefined;
}

export interface GrantContext {
  campaign: string;
  rules: Campaign;
  /** Called only when there is a draw. */
  drawKey: () => string;
  nowMs: number;
}

function enterLottery(
  purchase: Purchase,
  { campaign, rules: { lottery }, drawKey }: GrantContext,
): { draw: GrantRequest["draw"]; terms: DrawTerms } | undefined {
  if (lottery === undefined) return undefined;
  const key = drawKey();
  const oneIn = oddsFor(lottery, purchase.tier);
  return {
    draw: {
      wins: wins(key, campaign, purchase.transactionSn, oneIn),
      maxDraws: lottery.drawsPerUser ?? Number.MAX_SAFE_INTEGER,
    },
    terms: { keyId: keyIdOf(key), oneIn, forfeitOnReturn: lottery.forfeitOnReturn },
  };
}

export function buildGrantRequest(purchase: Purchase, terms: GrantContext): GrantRequest {
  const evaluation = evaluatePurchase(terms.rules, purchase, terms.nowMs);
  const entry = evaluation.stake > 0 ? enterLottery(purchase, terms) : undefined;
  const record = encodeRecord({
    verdict: "granted",
    rewardAmount: evaluation.cashback,
    draw: "none",
    repaid: 0,
    decidedAtMs: terms.nowMs,
    purchase,
    stake: evaluation.stake,
    cashback: evaluation.stake > 0 ? evaluation.cashback : undefined,
    drawTerms: entry?.terms,
    counters: evaluation.limits.slice(1).map(([counter]) => counter),
    refunds: [],
  });
  return {
    purchase,
    evaluation,
    currency: terms.rules.currency,
    isIncomplete: missingField(terms.rules, purchase) !== undefined,
    refusal: evaluation.refusal,
    record,
    hasMaxPerPayment: terms.rules.maxPerPayment !== undefined,
    draw: entry?.draw,
    lookedUpAtVersion: undefined,
    replaces: undefined,
  };
}
