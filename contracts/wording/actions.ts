// How an operator's action is put into words, in the console and in the event report alike.
import type { Action } from "../messages/actions.ts";

const VERBS: Record<Action["action"], string> = {
  pause: "paused",
  resume: "resumed",
  end: "ended",
  reset: "reset the line of",
  override: "overrode the rate of",
  endOverride: "ended the override of",
  notice: "posted a notice in",
  endNotice: "took down the notice in",
  invite: "minted invites to",
  pauseCampaign: "paused the campaign",
  resumeCampaign: "resumed the campaign",
  release: "released stranded money in",
  changeBudget: "changed the budget of",
};

/** What follows the name of the one who acted, such as "paused the campaign giveaway". */
export function whatWasDone({ action, room, campaign }: Action): string {
  return `${VERBS[action]} ${room ?? campaign}`;
}

/** The admitter stores an override and keeps sending it, so an unconfirmed one is not lost. */
export function outcomeOf({ action, problem }: Action): string {
  if (problem === null) return "Done";
  const isStored = action === "override" || action === "endOverride";
  return isStored ? "Saved for later" : "Not confirmed";
}
