// The bar that appears when cases are selected, and resolves them together.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Decision } from "../../../contracts/messages/reconcile.ts";
import { useSession } from "../../api/session.ts";
import { formatNumber, pluralize } from "../../text/format.ts";
import { Dialog } from "../../ui/dialog.tsx";
import type { ApiFilter } from "../case-filter.tsx";
import { Confirmation, type Draft, prepareDraft } from "./confirmation.tsx";
import { DecisionOptions, ReasonField } from "./decision-fields.tsx";
import type { Outcome } from "./outcome.tsx";
import type { CaseSelection } from "../selection.tsx";

interface BulkProps {
  selection: CaseSelection;
  filter: ApiFilter;
  /** How many cases match the filter. */
  total: number | undefined;
  onStart: () => void;
  onOutcome: (outcome: Outcome) => void;
}

export function BulkResolution({
  selection,
  filter,
  total = 0,
  onStart,
  onOutcome,
}: BulkProps): VNode {
  const { client } = useSession();
  const [isChoosing, setChoosing] = useState(false);
  const [draft, setDraft] = useState<Draft | null>(null);
  const { ids } = selection;
  const count = ids === "all" ? total : ids.size;
  const cases = ids === "all" ? filter : [...ids];
  const start = (): void => {
    onStart();
    setChoosing(true);
  };

  return (
    <>
      {(ids === "all" || count > 0) && (
        <div class="selection-bar" role="group" aria-label="Selection">
          <strong>
            {ids === "all"
              ? `All ${formatNumber(count)} that match`
              : `${formatNumber(count)} selected`}
          </strong>
          {filter.status === "open" && count < total && (
            <button type="button" onClick={selection.selectAll}>
              Select all {formatNumber(total)} that match
            </button>
          )}
          <button type="button" onClick={selection.clear}>
            Deselect
          </button>
          <button type="button" class="primary" onClick={start}>
            Decide…
          </button>
        </div>
      )}
      {isChoosing && (
        <Dialog
          title={`Decide ${pluralize(count, "case")}`}
          action="Review"
          onClose={() => setChoosing(false)}
          onSubmit={async (field) => {
            const resolution = { decision: field("decision") as Decision, reason: field("reason") };
            setDraft(await prepareDraft(client, cases, resolution));
          }}
        >
          <DecisionOptions decisions={["pay", "reverse", "dismiss"]} />
          <ReasonField />
        </Dialog>
      )}
      {draft && !isChoosing && (
        <Confirmation draft={draft} onOutcome={onOutcome} onClose={() => setDraft(null)} />
      )}
    </>
  );
}
