import {
  differingField,
  type InactiveReason,
  isInactive,
  type Outcome,
  type Purchase,
  type RewardRecord,
} from "../../rules/record.ts";

/** Leaves a checkout's 250 ms some room for the network. */
export const DEADLINE_MS = 220;

export interface Answer {
  outcome: Outcome | "pending";
  rewardAmount: number;
  /** Only with `inactive`. */
  reason?: InactiveReason | "shadow";
  /** In shadow mode, what the answer would have been. */
  shadow?: Pick<Answer, "outcome" | "rewardAmount" | "reason">;
}

/** The id is known, with another value in this field. */
export interface Conflict {
  outcome: "conflict";
  field: string;
}

/** A new purchase that was not decided, and may be sent again once the cause is mended. */
export type Declined =
  /** It lacks a field that the campaign's rules need. */
  | { outcome: "incomplete" }
  /** The config names another currency than the one that the campaign is booked in. */
  | { outcome: "wrong_currency" };

export type RewardResult = Answer | Conflict | Declined;

export function isAnswer(result: RewardResult): result is Answer {
  return "rewardAmount" in result;
}

export const PENDING = { outcome: "pending", rewardAmount: 0 } as const;

export function answerOf({ verdict, rewardAmount }: RewardRecord): Answer {
  if (isInactive(verdict)) return { outcome: "inactive", rewardAmount, reason: verdict };
  return { outcome: verdict, rewardAmount };
}

export function answerTo(purchase: Purchase, record: RewardRecord): Answer | Conflict {
  if (record.isFromEvent && record.purchase?.userId === purchase.userId) return answerOf(record);
  const field = record.purchase && differingField(record.purchase, purchase);
  return field === undefined ? answerOf(record) : { outcome: "conflict", field };
}
