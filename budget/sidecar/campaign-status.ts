// Adds to a campaign's figures what its rules say about a purchase made now, and withdraws a
// forecast that those rules make false.
import type { Campaign, Cap } from "../../contracts/config/campaigns.ts";
import type { CampaignStatus, Offer } from "../../contracts/messages/campaign.ts";
import { dailyTotal } from "../rules/counters.ts";
import type { OpenCampaign } from "./campaigns.ts";

interface Circumstances {
  rules: Campaign;
  isShadow: boolean;
  /** What is left of today's `dailyBudget`, if the campaign has one. */
  remainingToday: number | undefined;
  nowMs: number;
}

function dailyBudgetOf({ caps }: Campaign): Cap | undefined {
  return caps.find(({ per, every }) => per === "" && every === "day");
}

function heldByOf(now: Circumstances): CampaignStatus["heldBy"] {
  const { rules, isShadow, remainingToday, nowMs } = now;
  if (nowMs >= (rules.endsAtMs ?? Infinity)) return "ended";
  if (isShadow) return "shadow";
  if (nowMs < (rules.startsAtMs ?? 0)) return "not_started";
  return remainingToday === 0 ? "daily_budget" : undefined;
}

const isoOf = (atMs: number | undefined): string | undefined =>
  atMs === undefined ? undefined : new Date(atMs).toISOString();

const percentOf = (perMillion: number): number => perMillion / 10_000;

function offerOf(rules: Campaign): Offer {
  const { fixedReward, lottery, minPurchase, methods } = rules;
  const tiers = Object.entries(rules.cashbackPerMillionByTier);
  return {
    cashbackPercent: percentOf(rules.cashbackPerMillion),
    cashbackPercentByTier: Object.fromEntries(tiers.map(([tier, rate]) => [tier, percentOf(rate)])),
    fixedReward,
    lotteryOneIn: lottery?.oneIn,
    minPurchase,
    includedMethods: methods?.include && Object.keys(methods.include),
    excludedMethods: Object.keys(methods?.exclude ?? {}),
  };
}

export function withRules(figures: CampaignStatus, now: Circumstances): CampaignStatus {
  const { rules, remainingToday } = now;
  const { exhaustsAt, remaining } = figures;
  const heldBy = heldByOf(now);
  const endsFirst = exhaustsAt !== null && Date.parse(exhaustsAt) > (rules.endsAtMs ?? Infinity);
  const isPaceCapped = (remainingToday ?? Infinity) < remaining;
  return {
    ...figures,
    exhaustsAt: heldBy !== undefined || endsFirst || isPaceCapped ? null : exhaustsAt,
    heldBy,
    remainingToday,
    startsAt: isoOf(rules.startsAtMs),
    endsAt: isoOf(rules.endsAtMs),
    offer: offerOf(rules),
  };
}

/** Returns undefined if Redis is unreachable or fenced. */
export async function campaignStatus(
  { rules, real, shadow }: OpenCampaign,
  nowMs: number,
): Promise<CampaignStatus | undefined> {
  const daily = dailyBudgetOf(rules);
  const [figures, spentToday] = await Promise.all([
    real.status(),
    daily === undefined ? 0 : real.counter(dailyTotal(nowMs, rules.timeZone)),
  ]);
  if (figures === undefined || spentToday === undefined) return undefined;
  const remainingToday = daily && Math.max(0, daily.max - Math.max(0, spentToday));
  return withRules(figures, { rules, isShadow: shadow !== undefined, remainingToday, nowMs });
}
