// Tells a person what came of their decision.
import type { VNode } from "preact";
import { describeEffect } from "../../../contracts/wording/effect.ts";
import type { ResolutionRecord } from "../../../contracts/messages/resolutions.ts";
import { pluralize, sentence } from "../../text/format.ts";
import { sums } from "../../text/money.ts";
import type { Tone } from "../../ui/badge.tsx";
import { Banner } from "../../ui/messages.tsx";
import { DECISIONS, RESOLUTION_STATUSES } from "../labels.tsx";

export interface Outcome {
  isRecorded: boolean;
  tone: Tone;
  title: string;
  text: string;
}

export function outcomeOf({
  status,
  decision,
  count,
  effect,
  by,
  review,
}: ResolutionRecord): Outcome {
  const { label, tone } = RESOLUTION_STATUSES[status];
  const what = `${DECISIONS[decision]}: ${pluralize(count, "case")}, decided by ${by}.`;
  const consequence = {
    recorded: describeEffect(effect, sums).join(" "),
    awaiting_approval: "Nothing moves until another person approves it.",
    rejected: "Its cases can be decided again.",
    withdrawn: "Its cases can be decided again.",
    lapsed: sentence(review?.reason ?? ""),
  };
  const verb = status === "recorded" ? "Approved" : label;
  const title = review === null ? `${label}.` : `${verb} by ${review.by}.`;
  return { isRecorded: true, tone, title, text: `${what} ${consequence[status]}` };
}

export function notRecorded(message: string): Outcome {
  return {
    isRecorded: false,
    tone: "warn",
    title: "Your decision was not recorded.",
    text: sentence(message),
  };
}

export function OutcomeBanner({
  outcome,
  onClose,
}: {
  outcome: Outcome | null;
  onClose?: () => void;
}): VNode {
  return (
    <div class="banners outcome" role="status">
      {outcome && (
        <Banner tone={outcome.tone} title={outcome.title}>
          {outcome.text}{" "}
          {onClose && (
            <button type="button" onClick={onClose}>
              Close
            </button>
          )}
        </Banner>
      )}
    </div>
  );
}
