// The form with which one case is decided.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { CaseDetail, Decision, Resolution } from "../../../contracts/messages/reconcile.ts";
import { useSession } from "../../api/session.ts";
import { money, parseMoney } from "../../text/money.ts";
import { Card } from "../../ui/card.tsx";
import { type Fields, Form } from "../../ui/form.tsx";
import { type Draft, prepareDraft } from "./confirmation.tsx";
import { DecisionOptions, ReasonField } from "./decision-fields.tsx";
import { DECISIONS } from "../labels.tsx";

function resolutionOf(field: Fields, currency: string): Resolution {
  const amount = field("amount").trim();
  return {
    decision: field("decision") as Decision,
    reason: field("reason"),
    ...(amount !== "" && { amount: parseMoney(amount, currency) }),
    ...(field("override") !== "" && { override: true }),
  };
}

export function ResolutionCard({
  detail,
  onDraft,
}: {
  detail: CaseDetail;
  onDraft: (draft: Draft) => void;
}): VNode {
  const { id, advice, decisions, amount, currency, needsOverride, takesAmount } = detail;
  const { client } = useSession();
  const [chosen, setChosen] = useState<Decision | null>(null);
  const review = async (field: Fields): Promise<void> =>
    onDraft(await prepareDraft(client, [id], resolutionOf(field, currency)));
  const labels = takesAmount ? DECISIONS : { ...DECISIONS, pay: "Release the held payments" };

  if (decisions.length === 0) {
    return (
      <Card title="What to do">
        <p>{advice}</p>
      </Card>
    );
  }
  return (
    <Card title="Resolve">
      <Form action="Review" onSubmit={review}>
        <p>{advice}</p>
        <DecisionOptions decisions={decisions} labels={labels} onChoose={setChosen} />
        {chosen === "pay" && takesAmount && (
          <label>
            All that the merchant is due, in {currency}, if not {money(amount, currency)}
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
        <ReasonField />
      </Form>
    </Card>
  );
}
