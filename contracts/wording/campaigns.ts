// A campaign's state in words, for the console, `surgegate status` and the event report.
import type { CampaignStatus } from "../messages/campaign.ts";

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
