import type { Campaign } from "../../contracts/config/campaigns.ts";
import { oddsFor, wins } from "./lottery.ts";
import { type Offer, offerFor } from "./offer.ts";
import { encodeRecord, type InactiveReason, type Purchase } from "./record.ts";
import { missingField } from "./required-fields.ts";

/** All that can be said of a purchase before Redis decides it. */
export interface Draft {
  purchase: Purchase;
  offer: Offer;
  /** The currency of the rules. Redis decides nothing in another than the campaign is booked in. */
  currency: string;
  /** It lacks a field that the rules need, so it can be given a recorded answer but no new one. */
  isIncomplete: boolean;
  /** The offer's, or `voided` if partial refunds that came first add up to the purchase. */
  refusal: InactiveReason | "voided" | undefined;
  /** Its record, should it be granted the cashback in full. */
  record: string;
  draw: { wins: boolean; maxDraws: number } | undefined;
  /** Whether the config limits each reward, so that none counts as oversized. */
  hasMaxPerPayment: boolean;
  /** Redis's `memory` from just before SQL said that the id has no answer. */
  checked: string | undefined;
  /** A tombstone of partial refunds, which is no answer. The ledger applies them to the reward. */
  replaces: string | undefined;
}

export interface DraftTerms {
  campaign: string;
  rules: Campaign;
  /** Called only when there is a draw. */
  drawKey: () => string;
  nowMs: number;
}

function drawFor(
  purchase: Purchase,
  { campaign, rules: { lottery }, drawKey }: DraftTerms,
): Draft["draw"] {
  if (lottery === undefined) return undefined;
  return {
    wins: wins(drawKey(), campaign, purchase.transactionSn, oddsFor(lottery, purchase.tier)),
    maxDraws: lottery.drawsPerUser ?? Number.MAX_SAFE_INTEGER,
  };
}

export function draftFor(purchase: Purchase, terms: DraftTerms): Draft {
  const offer = offerFor(terms.rules, purchase, terms.nowMs);
  const record = encodeRecord({
    verdict: "granted",
    rewardAmount: offer.cashback,
    draw: "none",
    repaid: 0,
    decidedAtMs: terms.nowMs,
    purchase,
    stake: offer.stake,
    cashback: offer.stake > 0 ? offer.cashback : undefined,
    counters: offer.limits.slice(1).map(([counter]) => counter),
    refunds: [],
  });
  const draw = offer.stake > 0 ? drawFor(purchase, terms) : undefined;
  return {
    purchase,
    offer,
    currency: terms.rules.currency,
    isIncomplete: missingField(terms.rules, purchase) !== undefined,
    refusal: offer.refusal,
    record,
    draw,
    hasMaxPerPayment: terms.rules.maxPerPayment !== undefined,
    checked: undefined,
    replaces: undefined,
  };
}
