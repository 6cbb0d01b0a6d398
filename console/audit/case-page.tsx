import type { VNode } from "preact";
import type { CaseDetail, TrailEntry } from "../../contracts/messages/reconcile.ts";
import { usePolled } from "../api/use-polled.ts";
import { dateAndTime, humanize } from "../text/format.ts";
import { money } from "../text/money.ts";
import { Card, Facts } from "../ui/card.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { EvidenceColumns } from "./evidence.tsx";
import { ResolutionCard } from "./resolution.tsx";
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

function Detail({ detail, onResolved }: { detail: CaseDetail; onResolved: () => void }): VNode {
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
      <Card title={humanize(detail.class)}>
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
        {detail.status === "open" && <ResolutionCard detail={detail} onResolved={onResolved} />}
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
  return (
    <>
      <PageHead
        title={`Case ${id}`}
        back={{ href: "#/cases", label: "All cases" }}
        badge={polled.data && <CaseBadge status={polled.data.status} />}
      />
      <Loaded polled={polled}>
        {(detail) => <Detail detail={detail} onResolved={polled.refresh} />}
      </Loaded>
    </>
  );
}
