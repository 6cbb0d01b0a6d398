import type { Mode } from "../../contracts/config/values.ts";
import type { EndedBy } from "../../contracts/messages/room.ts";
import type { RoomRules } from "../settings.ts";
import { scheduleAt, type ScheduleState } from "./schedule.ts";
import type { RoomState } from "./state.ts";

/** The mode, rate and state in force at one moment, given the config, the commands and the time. */
export interface Conditions extends ScheduleState {
  nowMs: number;
  mode: Mode;
  admitPerSecond: number;
  isEarly: boolean;
  /** Why nobody is called or admitted, if so. */
  stopped: "early" | "paused" | "ended" | undefined;
  endedBy: EndedBy | undefined;
  /** The scheduled end, if the room closes then. */
  closesAtMs: number | undefined;
}

export function deployedDefaults({ mode, admitPerSecond }: RoomRules): string {
  return `${mode} ${admitPerSecond.fallback}`;
}

/** Whether the admitter has called recently enough for its rate to be in force. */
export function isAdmitterAlive(nowMs: number, { admitterRate }: RoomState): boolean {
  return admitterRate !== null && nowMs < admitterRate.atMs + admitterRate.validForMs;
}

function endedByOf(hasClosed: boolean, state: RoomState, rules: RoomRules): EndedBy | undefined {
  if (state.ending !== undefined) return "operator";
  if (state.campaignClosed && rules.onCampaignClosed === "end") return "campaign";
  return hasClosed ? "schedule" : undefined;
}

export function conditionsAt(nowMs: number, state: RoomState, rules: RoomRules): Conditions {
  const { admitterRate } = state;
  // The admitter's mode and fallback apply until a deploy changes either of them in the config.
  const override = admitterRate?.replaced === deployedDefaults(rules) ? admitterRate : undefined;
  const fallback = override?.fallbackPerSecond ?? rules.admitPerSecond.fallback;
  const freshRate = isAdmitterAlive(nowMs, state) ? admitterRate?.admitPerSecond : undefined;

  const { opensAtMs, endsAtMs } = scheduleAt(nowMs, rules);
  const isEarly = opensAtMs !== undefined;
  const closesAtMs = rules.afterEnd === "closed" ? endsAtMs : undefined;
  const endedBy = endedByOf(nowMs >= (closesAtMs ?? Infinity), state, rules);
  let stopped: Conditions["stopped"];
  if (endedBy !== undefined) stopped = "ended";
  else if (state.paused) stopped = "paused";
  else if (isEarly) stopped = "early";

  return {
    nowMs,
    mode: override?.mode ?? rules.mode,
    admitPerSecond: freshRate ?? fallback,
    isEarly,
    stopped,
    endedBy,
    opensAtMs,
    endsAtMs,
    closesAtMs,
  };
}
