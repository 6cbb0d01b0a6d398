import type { Campaign } from "../../contracts/config/campaigns.ts";
import { type Evaluation, evaluatePurchase } from "./evaluate.ts";
import { keyIdOf, oddsFor, wins } from "./lottery.ts";
import { type DrawTerms, encodeRecord, type InactiveReason, type Purchase } from "./record.ts";
import { missingField } from "./required-fields.ts";

/** Everything that `lua/grant.lua` needs in order to decide one purchase. */
export interface GrantRequest {
  purchase: Purchase;
  evaluation: Evaluation;
  /** The currency of the rules. Redis refuses the request if the campaign is booked in another. */
  currency: string;
  /** The purchase lacks a field that the rules need. It can get a recorded answer, but no new one. */
  isIncomplete: boolean;
  /** The rules' refusal, or `voided` if partial refunds that came first add up to the purchase. */
  refusal: InactiveReason | "voided" | undefined;
  /** The record to store if the purchase is granted exactly its cashback, with no draw. */
  plainRecord: string;
  /** Whether the purchase wins, if Redis finds that its user may still draw. */
  winsDraw: boolean;
  /** Whether the config limits each reward, so that none counts as oversized. */
  hasMaxPerPayment: boolean;
  /** Set once the ledger has said that the id is new, to Redis's `answersVersion` from before that. */
  lookedUpAtVersion: string | undefined;
  /** The tombstone that partial refunds left. The grant replaces it, and the ledger applies them. */
  replaces: string | undefined;
}

export interface GrantContext {
  campaign: string;
  rules: Campaign;
  /** Called only when there is a draw, so that a campaign without a lottery needs no key. */
  drawKey: () => string;
  nowMs: number;
}

function enterLottery(
  purchase: Purchase,
  { campaign, rules: { lottery }, drawKey }: GrantContext,
): { winsDraw: boolean; terms: DrawTerms } | undefined {
  if (lottery === undefined) return undefined;
  const key = drawKey();
  const oneIn = oddsFor(lottery, purchase.tier);
  return {
    winsDraw: wins(key, campaign, purchase.transactionSn, oneIn),
    terms: { keyId: keyIdOf(key), oneIn, forfeitOnReturn: lottery.forfeitOnReturn },
  };
}

export function buildGrantRequest(purchase: Purchase, context: GrantContext): GrantRequest {
  const { rules, nowMs } = context;
  const evaluation = evaluatePurchase(rules, purchase, nowMs);
  const { stake, cashback, limits } = evaluation;
  const entry = stake > 0 ? enterLottery(purchase, context) : undefined;
  const plainRecord = encodeRecord({
    verdict: "granted",
    rewardAmount: cashback,
    draw: "none",
    repaid: 0,
    decidedAtMs: nowMs,
    purchase,
    stake,
    cashback: stake > 0 ? cashback : undefined,
    minKept: evaluation.minKept,
    drawTerms: entry?.terms,
    counters: limits.slice(1).map(([counter]) => counter),
    refunds: [],
  });
  return {
    purchase,
    evaluation,
    currency: rules.currency,
    isIncomplete: missingField(rules, purchase) !== undefined,
    refusal: evaluation.refusal,
    plainRecord,
    hasMaxPerPayment: rules.maxPerPayment !== undefined,
    winsDraw: entry?.winsDraw ?? false,
    lookedUpAtVersion: undefined,
    replaces: undefined,
  };
}
