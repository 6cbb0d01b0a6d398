import type { Campaign } from "../../contracts/config/campaigns.ts";
import { drawsOf, owedBy } from "./counters.ts";
import { oddsFor, wins } from "./lottery.ts";
import { offerFor } from "./offer.ts";
import { encodeFacts, type InactiveReason, type Purchase } from "./record.ts";

interface Extra {
  refusal?: InactiveReason;
  /** Redis's `memory` from just before SQL said that the id is new. */
  checked?: string;
  lottery?: { stake: number; wins: boolean; owed: string; draws: string; maxDraws: number };
}

/** A purchase as `lua/grant.lua` takes it. Lua decodes an array much faster than an object. */
export type Claim = [
  transactionSn: string,
  facts: string,
  reward: number,
  purchasedAtMs: number,
  caps: (string | number)[],
  extra?: Extra,
];

export interface ClaimTerms {
  campaign: string;
  rules: Campaign;
  /** Called only when there is a draw. */
  drawKey: () => string;
  nowMs: number;
}

export function claimFor(purchase: Purchase, terms: ClaimTerms): Claim {
  const { campaign, rules, drawKey, nowMs } = terms;
  const { transactionSn, userId, purchasedAtMs = 0 } = purchase;
  const { refusal, cashback, stake, limits } = offerFor(rules, purchase, nowMs);
  const caps: Claim[4] = [];
  const counters: string[] = [];
  for (const [counter, limit] of limits) {
    if (caps.length > 0) counters.push(counter);
    caps.push(counter, limit);
  }
  const facts = encodeFacts({ decidedAtMs: nowMs, purchase, stake, counters, refunds: [] });
  const claim: Claim = [transactionSn, facts, cashback, purchasedAtMs, caps];

  if (refusal !== undefined) claim[5] = { refusal };
  if (stake > 0 && rules.lottery !== undefined) {
    const lottery = {
      stake,
      wins: wins(drawKey(), campaign, transactionSn, oddsFor(rules.lottery, purchase.tier)),
      owed: owedBy(userId),
      draws: drawsOf(userId),
      maxDraws: rules.lottery.drawsPerUser ?? Number.MAX_SAFE_INTEGER,
    };
    claim[5] = { lottery };
  }
  return claim;
}
