import type { Mode } from "../../contracts/config/values.ts";
import type { RoomRules } from "../settings.ts";
import type { RoomState } from "./state.ts";

/** The mode, rate and state in force at one moment, given the config, the commands and the time. */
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
  const { admitterRate } = state;
  // The admitter's mode and fallback apply until a deploy changes either of them in the config.
  const override = admitterRate?.replaced === deployedDefaults(rules) ? admitterRate : undefined;
  const fallback = override?.fallbackPerSecond ?? rules.admitPerSecond.fallback;
  const isFresh = admitterRate !== null && nowMs < admitterRate.atMs + admitterRate.validForMs;

  const { opensAtMs = -Infinity, endsAtMs = Infinity } = rules.schedule;
  const isEarly = nowMs < opensAtMs;
  const endedByCampaign = state.campaignClosed && rules.onCampaignClosed === "end";
  let stopped: Conditions["stopped"];
  if (nowMs >= endsAtMs || endedByCampaign) stopped = "ended";
  else if (state.paused) stopped = "paused";
  else if (isEarly) stopped = "early";

  return {
    nowMs,
    mode: override?.mode ?? rules.mode,
    admitPerSecond: isFresh ? admitterRate.admitPerSecond : fallback,
    isEarly,
    stopped,
  };
}
