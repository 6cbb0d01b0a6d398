// A campaign's state and offer in words, for the console, `surgegate status` and the event report.
import type { CampaignStatus, Offer } from "../messages/campaign.ts";

export const CAMPAIGN_STATES = {
  open: "Open",
  paused: "Paused",
  closed: "Closed",
  not_started: "Not started",
  ended: "Ended",
  shadow: "Shadow mode",
  daily_budget: "Daily budget spent",
} as const;

export type CampaignState = keyof typeof CAMPAIGN_STATES;

/** Only `open` means that a purchase made now can earn a reward. */
export function campaignState({ status, heldBy }: CampaignStatus): CampaignState {
  // An end is final, so it says more than a pause that was never lifted.
  if (heldBy === "ended" && status === "paused") return heldBy;
  return status === "open" ? (heldBy ?? status) : status;
}

/** Such as "¥500 a purchase, 30% back for premium; paid by wallet". */
export function describeOffer(offer: Offer, money: (amount: number) => string): string {
  const { fixedReward, cashbackPercent, lotteryOneIn, minPurchase } = offer;
  const { includedMethods, excludedMethods } = offer;
  const tiers = Object.entries(offer.cashbackPercentByTier);
  const rewards = [
    fixedReward !== undefined && `${money(fixedReward)} a purchase`,
    cashbackPercent > 0 && `${cashbackPercent}% back`,
    ...tiers.map(([tier, percent]) => `${percent}% back for ${tier}`),
    lotteryOneIn !== undefined && `1 in ${lotteryOneIn.toLocaleString("en")} wins`,
  ];
  const methods = includedMethods
    ? `paid by ${includedMethods.join(" or ")}`
    : excludedMethods.length > 0 && `not paid by ${excludedMethods.join(" or ")}`;
  return [
    rewards.filter(Boolean).join(", ") || "what the checkout names",
    minPurchase > 0 && `on ${money(minPurchase)} or more`,
    methods,
  ]
    .filter(Boolean)
    .join("; ");
}
