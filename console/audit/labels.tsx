import type { VNode } from "preact";
import type { Case, CaseClass, Decision } from "../../contracts/messages/reconcile.ts";
import { capitalised } from "../text/format.ts";
import { Badge } from "../ui/badge.tsx";

export const DECISIONS: Record<Decision, string> = {
  pay: "Pay the merchant",
  reverse: "Credit the customer",
  dismiss: "Dismiss, and move no money",
};

/** The build fills this in, which keeps the schemas and Zod out of the page's bundle. */
declare const BUILT_CASE_CLASSES: CaseClass[];
export const CLASSES = BUILT_CASE_CLASSES;

const TONES = { open: "warn", resolved: "good", cleared: "plain" } as const;

export function CaseBadge({ status }: Pick<Case, "status">): VNode {
  return <Badge tone={TONES[status]}>{capitalised(status)}</Badge>;
}
