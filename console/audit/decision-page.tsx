// One decision with its cases, which a second person reads before they approve it.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { CasePage } from "../../contracts/messages/reconcile.ts";
import type { ResolutionRecord } from "../../contracts/messages/resolutions.ts";
import { usePolled } from "../api/use-polled.ts";
import { dateAndTime, pluralize } from "../text/format.ts";
import { Card, Facts } from "../ui/card.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Banner } from "../ui/messages.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { PAGE_SIZE, Paging } from "../ui/paging.tsx";
import { Table } from "../ui/table.tsx";
import { CASE_COLUMNS } from "./case-columns.tsx";
import { DECISIONS, EffectList, RESOLUTION_STATUSES, ResolutionBadge } from "./labels.tsx";
import { type Outcome, OutcomeBanner } from "./decide/outcome.tsx";
import { Review } from "./decide/review.tsx";

function Cases({ id }: { id: number }): VNode {
  const [offset, setOffset] = useState(0);
  const path = `v1/audit/cases?status=all&resolution=${id}&limit=${PAGE_SIZE}&offset=${offset}`;
  return (
    <Loaded polled={usePolled<CasePage>(path, 10_000)}>
      {({ cases, total }) => (
        <Card title={pluralize(total, "case")}>
          <Table label="Cases" columns={CASE_COLUMNS} rows={cases} />
          <Paging offset={offset} total={total} onMove={setOffset} />
        </Card>
      )}
    </Loaded>
  );
}

function factsOf({ by, at, status, review }: ResolutionRecord): Record<string, string> {
  const decided = { "Decided by": `${by}, ${dateAndTime(at)}` };
  if (review === null) return decided;
  const verb = status === "recorded" ? "Approved" : RESOLUTION_STATUSES[status].label;
  const reason = review.reason === null ? "" : `: ${review.reason}`;
  return { ...decided, [`${verb} by`]: `${review.by}, ${dateAndTime(review.at)}${reason}` };
}

export function DecisionPage({ id }: { id: number }): VNode {
  const polled = usePolled<ResolutionRecord>(`v1/audit/resolutions/${id}`, 10_000);
  const [outcome, setOutcome] = useState<Outcome | null>(null);
  const finish = (ended: Outcome): void => {
    setOutcome(ended);
    polled.refresh();
  };
  return (
    <>
      <PageHead
        title={`Decision ${id}`}
        back={{ href: "#/decisions", label: "All decisions" }}
        badge={polled.data && <ResolutionBadge {...polled.data} />}
      />
      <OutcomeBanner outcome={outcome} />
      <Loaded polled={polled}>
        {(record) => (
          <>
            <Card title={DECISIONS[record.decision]} class="decision">
              {["recorded", "awaiting_approval"].includes(record.status) && (
                <EffectList effect={record.effect} />
              )}
              {record.override && (
                <Banner tone="warn" title="It overrides an earlier decision.">
                  Check that the payment was not settled by hand, or under another id.
                </Banner>
              )}
              <blockquote>{record.reason}</blockquote>
              <Facts facts={factsOf(record)} />
              <Review record={record} onOutcome={finish} />
            </Card>
            <Cases key={record.status} id={id} />
          </>
        )}
      </Loaded>
    </>
  );
}
