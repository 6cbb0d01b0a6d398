// The last step of a decision, on one case or many. The desk says what it would do with money, and
// then records exactly that or nothing.
import type { VNode } from "preact";
import type { Resolution } from "../../../contracts/messages/reconcile.ts";
import type {
  Preview,
  ResolutionPage,
  ResolutionRecord,
} from "../../../contracts/messages/resolutions.ts";
import { type Client, Problem } from "../../api/client.ts";
import { randomId } from "../../api/random-id.ts";
import { useSession } from "../../api/session.ts";
import { pluralize, sentence } from "../../text/format.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { Banner } from "../../ui/messages.tsx";
import type { ApiFilter } from "../case-filter.tsx";
import { checkedReason } from "./decision-fields.tsx";
import { DECISIONS, EffectList } from "../labels.tsx";
import type { Outcome } from "./outcome.tsx";
import { useSending } from "./use-sending.tsx";

export interface Draft {
  request: Resolution & { cases: number[] | ApiFilter; version: string; requestId: string };
  preview: Preview;
}

export async function prepareDraft(
  client: Client,
  cases: number[] | ApiFilter,
  { reason: typedReason, ...choice }: Resolution,
): Promise<Draft> {
  const reason = checkedReason(typedReason);
  const preview = await client
    .act<Preview>("POST", "v1/audit/resolutions/preview", {
      cases,
      ...choice,
    })
    .catch((error: unknown) => {
      // A preview changes nothing, so the client's warning that it may have been done would mislead.
      const isUnanswered = error instanceof Problem && error.code === "no_answer";
      throw isUnanswered
        ? new Error("the admitter does not answer. Nothing has been decided")
        : error;
    });
  const { count, leftOut, version } = preview;
  if (count === 0) {
    const example = leftOut.first[0] === undefined ? "" : `. For example, ${leftOut.first[0].why}`;
    throw new Error(`none of these cases can take this decision${example}`);
  }
  return { preview, request: { cases, ...choice, reason, version, requestId: randomId() } };
}

function LeftOut({ count, first }: Preview["leftOut"]): VNode | null {
  if (count === 0) return null;
  return (
    <details class="left-out">
      <summary>{pluralize(count, "case")} will be left out</summary>
      <ul tabIndex={0}>
        {first.map(({ id, why }) => (
          <li key={id}>{sentence(why)}</li>
        ))}
        {count > first.length && <li>And {count - first.length} more.</li>}
      </ul>
    </details>
  );
}

interface ConfirmationProps {
  draft: Draft;
  onOutcome: (outcome: Outcome) => void;
  onClose: () => void;
}

export function Confirmation({
  draft: { request, preview },
  onOutcome,
  onClose,
}: ConfirmationProps): VNode {
  const { client, name } = useSession();
  const { send, notice } = useSending(onOutcome);
  const { count, effect, leftOut, approvalRule, warning } = preview;
  const ids = Array.isArray(request.cases) ? request.cases : [];
  const what = ids.length === 1 ? `case ${ids[0]}` : pluralize(count, "case");
  const lookUp = async (): Promise<ResolutionRecord | undefined> =>
    (await client.get<ResolutionPage>(`v1/audit/resolutions?requestId=${request.requestId}`))
      .resolutions[0];

  return (
    <Dialog
      title={`Resolve ${what}?`}
      action={approvalRule === null ? "Resolve" : "Ask for approval"}
      onClose={onClose}
      onSubmit={() => send(() => client.act("POST", "v1/audit/resolutions", request), lookUp)}
    >
      <strong>{DECISIONS[request.decision]}.</strong>
      <EffectList effect={effect} />
      {warning !== null && (
        <Banner tone="warn" title="This could move the money twice.">
          {sentence(warning)}
        </Banner>
      )}
      <LeftOut {...leftOut} />
      <blockquote>{request.reason}</blockquote>
      {approvalRule === null ? (
        <p>
          It is recorded under the name {name}, and cannot be undone. The next run carries it out.
        </p>
      ) : (
        <Banner tone="info" title="Nothing moves until it is approved.">
          {sentence(approvalRule)}
        </Banner>
      )}
      {notice}
    </Dialog>
  );
}
