// The buttons with which a decision that awaits a second person is approved, rejected or withdrawn.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ResolutionRecord } from "../../../contracts/messages/resolutions.ts";
import { useSession } from "../../api/session.ts";
import { pluralize } from "../../text/format.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { checkedReason, ReasonField } from "./decision-fields.tsx";
import { DECISIONS, EffectList } from "../labels.tsx";
import type { Outcome } from "./outcome.tsx";
import { useSending } from "./use-sending.tsx";

interface ReviewProps {
  record: ResolutionRecord;
  onOutcome: (outcome: Outcome) => void;
}

type ReviewAction = "Approve" | "Reject" | "Withdraw";

function ReviewDialog({
  record,
  action,
  onOutcome,
  onClose,
}: ReviewProps & { action: ReviewAction; onClose: () => void }): VNode {
  const { client, name } = useSession();
  const { send, notice } = useSending(onOutcome);
  const path = `v1/audit/resolutions/${record.id}`;
  const lookUp = async (): Promise<ResolutionRecord | undefined> => {
    const now = await client.get<ResolutionRecord>(path);
    return now.status === "awaiting_approval" ? undefined : now;
  };
  const submit = (reason: string): Promise<ResolutionRecord> =>
    action === "Approve"
      ? client.act("POST", `${path}/approval`)
      : client.act("POST", `${path}/rejection`, { reason: checkedReason(reason) });

  return (
    <Dialog
      title={`${action} decision ${record.id}?`}
      action={action}
      onClose={onClose}
      onSubmit={(field) => send(() => submit(field("reason")), lookUp)}
    >
      {action === "Approve" ? (
        <>
          <strong>
            {DECISIONS[record.decision]}: {pluralize(record.count, "case")}.
          </strong>
          <EffectList effect={record.effect} />
          <p>
            It is recorded under the name {name}, and cannot be undone. The next run carries it out.
          </p>
        </>
      ) : (
        <>
          <p>No money will move, and its cases can be decided again.</p>
          <ReasonField />
        </>
      )}
      {notice}
    </Dialog>
  );
}

export function Review(props: ReviewProps): VNode {
  const { status, isYours } = props.record;
  const { isPerson } = useSession();
  const [action, setAction] = useState<ReviewAction | null>(null);
  const refusal = isYours ? "Withdraw" : "Reject";
  return (
    <>
      {status === "awaiting_approval" && (
        <div class="buttons paging">
          {isYours && <span class="soft">Another person must approve this.</span>}
          {!isPerson && (
            <span class="soft">A token cannot approve. Sign in with your account.</span>
          )}
          <button type="button" onClick={() => setAction(refusal)}>
            {refusal}…
          </button>
          {isPerson && !isYours && (
            <button type="button" class="primary" onClick={() => setAction("Approve")}>
              Approve…
            </button>
          )}
        </div>
      )}
      {action && <ReviewDialog {...props} action={action} onClose={() => setAction(null)} />}
    </>
  );
}
