import {
  differingField,
  type InactiveReason,
  isInactive,
  type Outcome,
  type Purchase,
  type RewardRecord,
} from "../../rules/record.ts";

/** A checkout waits 250 ms for an answer, and the network needs some of that. */
export const DEADLINE_MS = 220;

export interface Answer {
  outcome: Outcome | "pending";
  rewardAmount: number;
  /** Present only if the outcome is `inactive`. */
  reason?: InactiveReason | "shadow";
  /** In shadow mode, what the answer would have been. */
  shadow?: Pick<Answer, "outcome" | "rewardAmount" | "reason">;
}

/** What a purchase would get now without a lottery win. It reserves nothing. */
export interface Quote extends Answer {
  /** The purchase's odds, and its reward if it wins. */
  lottery?: { oneIn: number; prize: number };
}

/** The id was first sent with another value in this field. */
export interface Conflict {
  outcome: "conflict";
  field: string;
}

/** A new purchase that was not decided, and may be sent again once the cause is fixed. */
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

export function answerOf({
  verdict,
  rewardAmount,
}: Pick<RewardRecord, "verdict" | "rewardAmount">): Answer {
  if (isInactive(verdict)) return { outcome: "inactive", rewardAmount, reason: verdict };
  return { outcome: verdict, rewardAmount };
}

/** The answer to a retry: the recorded one, or a conflict if the retry differs from the first request. */
export function answerTo(purchase: Purchase, record: RewardRecord): Answer | Conflict {
  if (record.isFromEvent && record.purchase?.userId === purchase.userId) return answerOf(record);
  const field = record.purchase && differingField(record.purchase, purchase);
  return field === undefined ? answerOf(record) : { outcome: "conflict", field };
}
