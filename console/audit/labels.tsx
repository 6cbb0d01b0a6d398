import type { VNode } from "preact";
import type { Case, CaseClass, Decision } from "../../contracts/messages/reconcile.ts";
import { describeEffect } from "../../contracts/wording/effect.ts";
import type { Effect, ResolutionRecord } from "../../contracts/messages/resolutions.ts";
import { capitalised } from "../text/format.ts";
import { sums } from "../text/money.ts";
import { Badge, type Tone } from "../ui/badge.tsx";

export const DECISIONS: Record<Decision, string> = {
  pay: "Pay the merchant",
  reverse: "Credit the customer",
  dismiss: "Dismiss, and move no money",
};

/** The build fills this in, which keeps the schemas and Zod out of the page's bundle. */
declare const BUILT_CASE_CLASSES: CaseClass[];
export const CLASSES = BUILT_CASE_CLASSES;

const TONES = { open: "warn", resolved: "good", cleared: "plain" } as const;

export function CaseBadge({ status, awaitsResolution }: Case): VNode {
  if (awaitsResolution !== null) return <Badge tone="info">Awaits approval</Badge>;
  return <Badge tone={TONES[status]}>{capitalised(status)}</Badge>;
}

export const RESOLUTION_STATUSES: Record<
  ResolutionRecord["status"],
  { label: string; tone: Tone }
> = {
  awaiting_approval: { label: "Awaits approval", tone: "info" },
  recorded: { label: "Recorded", tone: "good" },
  rejected: { label: "Rejected", tone: "plain" },
  withdrawn: { label: "Withdrawn", tone: "plain" },
  lapsed: { label: "Lapsed", tone: "warn" },
};

export function ResolutionBadge({ status }: ResolutionRecord): VNode {
  const { label, tone } = RESOLUTION_STATUSES[status];
  return <Badge tone={tone}>{label}</Badge>;
}

export function EffectList({ effect }: { effect: Effect }): VNode {
  return (
    <ul class="effect">
      {describeEffect(effect, sums).map((text) => (
        <li key={text}>{text}</li>
      ))}
    </ul>
  );
}
