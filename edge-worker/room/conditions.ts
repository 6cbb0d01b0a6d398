import type { Mode } from "../../contracts/config/values.ts";
import type { RoomRules } from "../settings.ts";
import type { RoomState } from "./state.ts";

/** What the config, the admitter, the operators and the clock add up to at one moment. */
export interface Conditions {
  nowMs: number;
  mode: Mode;
  admitPerSecond: number;
  isEarly: boolean;
  /** Why nobody is called or admitted, if so. */
  stopped: "early" | "paused" | "ended" | undefined;
}

export function deployedDefaults({ mode, admitPerSecond }: RoomRules): string {
  return `${mode} ${admitPerSecond.fallback}`;
}

export function conditionsAt(nowMs: number, state: RoomState, rules: RoomRules): Conditions {
  const { told } = state;
  // A deploy that changes the mode or the fallback is newer than a silent admitter's last word.
  const standing = told?.replaced === deployedDefaults(rules) ? told : undefined;
  const fallback = standing?.fallbackPerSecond ?? rules.admitPerSecond.fallback;
  const isFresh = told !== null && nowMs < told.atMs + told.validForMs;

  const { opensAtMs = -Infinity, endsAtMs = Infinity } = rules.schedule;
  const isEarly = nowMs < opensAtMs;
  const endedByCampaign = state.campaignClosed && rules.onCampaignClosed === "end";
  let stopped: Conditions["stopped"];
  if (nowMs >= endsAtMs || endedByCampaign) stopped = "ended";
  else if (state.paused) stopped = "paused";
  else if (isEarly) stopped = "early";

  return {
    nowMs,
    mode: standing?.mode ?? rules.mode,
    admitPerSecond: isFresh ? told.admitPerSecond : fallback,
    isEarly,
    stopped,
  };
}
