import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { CaseDetail, Decision, Resolution } from "../../contracts/messages/reconcile.ts";
import { useSession } from "../api/session.ts";
import { money, parseMoney } from "../text/money.ts";
import { Card } from "../ui/card.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { type Fields, Form } from "../ui/form.tsx";
import { DECISIONS } from "./labels.tsx";

function resolutionOf(field: Fields, currency: string): Resolution {
  const amount = field("amount").trim();
  return {
    decision: field("decision") as Decision,
    reason: field("reason"),
    ...(amount !== "" && { amount: parseMoney(amount, currency) }),
    ...(field("override") !== "" && { override: true }),
  };
}

function effectOf({ decision, amount }: Resolution, currency: string): string {
  if (amount === undefined) return DECISIONS[decision];
  return `${DECISIONS[decision]}, who is due ${money(amount, currency)} in all for this`;
}

export function ResolutionCard(props: { detail: CaseDetail; onResolved: () => void }): VNode {
  const { id, advice, decisions, currency, needsOverride } = props.detail;
  const { client, name } = useSession();
  const [chosen, setChosen] = useState<Decision | null>(null);
  const [draft, setDraft] = useState<Resolution | null>(null);
  const resolve = (resolution: Resolution): Promise<void> =>
    client.act("POST", `v1/audit/cases/${id}/resolution`, resolution).then(props.onResolved);

  if (decisions.length === 0)
    return (
      <Card title="What to do">
        <p>{advice}</p>
      </Card>
    );
  return (
    <Card title="Resolve">
      <Form action="Review" onSubmit={async (field) => setDraft(resolutionOf(field, currency))}>
        <p>{advice}</p>
        <fieldset>
          <legend>Decision</legend>
          {decisions.map((decision) => (
            <label key={decision} class="option">
              <input
                type="radio"
                name="decision"
                value={decision}
                required
                onChange={() => setChosen(decision)}
              />
              {DECISIONS[decision]}
            </label>
          ))}
        </fieldset>
        {chosen === "pay" && (
          <label>
            All that the merchant is due, in {currency}, if not the platform’s amount
            <input name="amount" inputMode="decimal" autocomplete="off" />
          </label>
        )}
        {needsOverride && chosen !== null && chosen !== "dismiss" && (
          <label class="option">
            <input type="checkbox" name="override" required />
            An earlier case of this payment was dismissed. I have checked that it was not settled by
            hand.
          </label>
        )}
        <label>
          Reason
          <textarea name="reason" rows={3} required />
        </label>
      </Form>
      {draft && (
        <Dialog
          title={`Resolve case ${id}?`}
          action="Resolve"
          onClose={() => setDraft(null)}
          onSubmit={() => resolve(draft)}
        >
          <strong>{effectOf(draft, currency)}.</strong>
          <blockquote>{draft.reason}</blockquote>
          <p>
            It is recorded under the name {name}, and cannot be undone. The next run moves any
            money.
          </p>
        </Dialog>
      )}
    </Card>
  );
}
