import type { Campaign } from "../../../contracts/config/campaigns.ts";
import type { CampaignSnapshot } from "../../store/sidecar-scripts.ts";
import { drawsOf, owedBy } from "../../rules/counters.ts";
import { oddsFor } from "../../rules/lottery.ts";
import { NO_LIMIT, type Evaluation } from "../../rules/evaluate.ts";
import type { Purchase } from "../../rules/record.ts";
import type { Answer } from "./answers.ts";

/** What a purchase would get now without a lottery win. It promises nothing. */
export interface Quote extends Answer {
  /** The chance that it would have, and for what. */
  lottery?: { oneIn: number; prize: number };
}

export function countersToQuote({ userId }: Purchase, { limits }: Evaluation): string[] {
  return [drawsOf(userId), owedBy(userId), ...limits.map(([counter]) => counter)];
}

/** Follows `decide` in `lua/grant.lua`, given the values of `countersToQuote`. */
export function quoteFor(
  rules: Campaign,
  purchase: Purchase,
  evaluation: Evaluation,
  now: CampaignSnapshot,
): Quote {
  if (now.status === "closed") return { outcome: "exhausted", rewardAmount: 0 };
  const reason = now.status === "paused" ? "paused" : evaluation.refusal;
  if (reason !== undefined) return { outcome: "inactive", rewardAmount: 0, reason };

  const [draws = 0, owed = 0, ...totals] = now.counters;
  const left = Math.min(
    ...evaluation.limits.map(([, limit], i) =>
      limit === NO_LIMIT ? Infinity : limit - (totals[i] ?? 0),
    ),
  );
  if (left <= 0) return { outcome: "capped", rewardAmount: 0 };
  const rewardAmount = Math.min(evaluation.cashback, left);
  if (rewardAmount > now.budget - now.granted - now.stranded) {
    return { outcome: "exhausted", rewardAmount: 0 };
  }

  const { lottery } = rules;
  const prize = evaluation.stake - owed;
  const hasDraw = lottery !== undefined && draws < (lottery.drawsPerUser ?? Infinity);
  if (!hasDraw || prize <= (owed > 0 ? evaluation.cashback : 0))
    return { outcome: "granted", rewardAmount };
  const withWin = Math.min(Math.max(prize, evaluation.cashback), left);
  const chance = { oneIn: oddsFor(lottery, purchase.tier), prize: withWin };
  return { outcome: "granted", rewardAmount, lottery: chance };
}
