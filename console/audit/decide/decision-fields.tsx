import type { VNode } from "preact";
import type { Decision } from "../../../contracts/messages/reconcile.ts";
import { DECISIONS } from "../labels.tsx";

interface DecisionOptionsProps {
  decisions: Decision[];
  labels?: Record<Decision, string>;
  onChoose?: (decision: Decision) => void;
}

export function DecisionOptions({
  decisions,
  labels = DECISIONS,
  onChoose,
}: DecisionOptionsProps): VNode {
  return (
    <fieldset>
      <legend>Decision</legend>
      {decisions.map((decision) => (
        <label key={decision} class="option">
          <input
            type="radio"
            name="decision"
            value={decision}
            required
            onChange={() => onChoose?.(decision)}
          />
          {labels[decision]}
        </label>
      ))}
    </fieldset>
  );
}

export function ReasonField(): VNode {
  return (
    <label>
      Reason
      <textarea name="reason" rows={3} maxLength={2000} required />
    </label>
  );
}

/** A browser takes a field of spaces as filled in. */
export function checkedReason(typed: string): string {
  if (typed.trim() === "") throw new Error("give a reason, for whoever reads the trail later");
  return typed.trim();
}
