import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { CaseDetail, TrailEntry } from "../../contracts/messages/reconcile.ts";
import { usePolled } from "../api/use-polled.ts";
import { paymentHref } from "../payouts/links.tsx";
import { dateAndTime, humanize } from "../text/format.ts";
import { money } from "../text/money.ts";
import { Card, Facts } from "../ui/card.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Banner } from "../ui/messages.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { Confirmation, type Draft } from "./decide/confirmation.tsx";
import { type Outcome, OutcomeBanner } from "./decide/outcome.tsx";
import { EvidenceColumns } from "./evidence.tsx";
import { ResolutionCard } from "./decide/resolution.tsx";
import { CaseBadge, DECISIONS } from "./labels.tsx";

function TrailItem({
  entry,
  currency,
}: {
  entry: TrailEntry & { caseId?: number };
  currency: string;
}): VNode {
  const { at, actor, action, decision, amount, reason, caseId } = entry;
  return (
    <li>
      <p>
        <strong>{humanize(action)}</strong> by {actor}
        {decision !== null && ` · ${DECISIONS[decision]}`}
        {amount !== null && ` · ${money(amount, currency)}`}
        {caseId !== undefined && (
          <>
            {" "}
            · <a href={`#/cases/${caseId}`}>case {caseId}</a>
          </>
        )}
      </p>
      <time class="soft">{dateAndTime(at)}</time>
      <blockquote>{reason}</blockquote>
    </li>
  );
}

/** Says who has decided the case, which may have happened while this page was open. */
function DecisionBanner({ detail }: { detail: CaseDetail }): VNode | null {
  const { status, awaitsResolution, trail, currency } = detail;
  const action = awaitsResolution === null ? status : "proposed";
  const entry = trail.findLast((each) => each.action === action);
  if (entry === undefined) return null;
  const { actor, at, decision, amount, reason } = entry;
  return (
    <Banner tone="info" title={`${humanize(action)} by ${actor}, ${dateAndTime(at)}.`}>
      {decision !== null &&
        `${DECISIONS[decision]}${amount === null ? "" : ` ${money(amount, currency)}`}: `}
      “{reason}”{" "}
      {awaitsResolution !== null && (
        <a href={`#/decisions/${awaitsResolution}`}>Review decision {awaitsResolution}</a>
      )}
    </Banner>
  );
}

function Detail({
  detail,
  onDraft,
}: {
  detail: CaseDetail;
  onDraft: (draft: Draft) => void;
}): VNode {
  const { subject, summary, day, merchantId, amount, currency, evidence, trail, history, paid } =
    detail;
  const facts = {
    Subject: <code>{subject}</code>,
    Day: day,
    ...(merchantId !== null && { Merchant: merchantId }),
    ...(amount !== null && { Amount: money(amount, currency) }),
    ...(paid !== null && { "Paid out so far": money(paid, currency) }),
  };
  return (
    <>
      <Card
        title={humanize(detail.class)}
        aside={Boolean(paid) && <a href={paymentHref(subject)}>Its payouts</a>}
      >
        <p class="lead">{summary}</p>
        <Facts facts={facts} />
      </Card>
      {evidence.length > 0 && <EvidenceColumns evidence={evidence} />}
      {history.length > 0 && (
        <Card title="Decisions in its other cases">
          <ol class="trail">
            {history.map((entry, index) => (
              <TrailItem key={index} entry={entry} currency={entry.currency} />
            ))}
          </ol>
        </Card>
      )}
      <div class="with-side">
        {detail.status === "open" && detail.awaitsResolution === null && (
          <ResolutionCard detail={detail} onDraft={onDraft} />
        )}
        <Card title="Trail">
          <ol class="trail">
            {trail.map((entry, index) => (
              <TrailItem key={index} entry={entry} currency={currency} />
            ))}
          </ol>
        </Card>
      </div>
    </>
  );
}

export function CasePage({ id }: { id: number }): VNode {
  const polled = usePolled<CaseDetail>(`v1/audit/cases/${id}`, 10_000);
  // These are kept here, so that they outlast the form when somebody else closes the case.
  const [draft, setDraft] = useState<Draft | null>(null);
  const [outcome, setOutcome] = useState<Outcome | null>(null);
  const confirm = (prepared: Draft): void => {
    setOutcome(null);
    setDraft(prepared);
  };
  const finish = (ended: Outcome): void => {
    setOutcome(ended);
    polled.refresh();
  };
  return (
    <>
      <PageHead
        title={`Case ${id}`}
        back={{ href: "#/cases", label: "All cases" }}
        badge={polled.data && <CaseBadge {...polled.data} />}
      />
      {polled.data && <DecisionBanner detail={polled.data} />}
      <Loaded polled={polled}>{(detail) => <Detail detail={detail} onDraft={confirm} />}</Loaded>
      <div class="dock">
        <OutcomeBanner outcome={outcome} onClose={() => setOutcome(null)} />
      </div>
      {draft && <Confirmation draft={draft} onOutcome={finish} onClose={() => setDraft(null)} />}
    </>
  );
}
