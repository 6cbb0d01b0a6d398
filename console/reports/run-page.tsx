import type { VNode } from "preact";
import type { Run } from "../../contracts/messages/reconcile.ts";
import { usePolled } from "../api/use-polled.ts";
import { dateAndTime, pluralize, formatNumber } from "../text/format.ts";
import { sums } from "../text/money.ts";
import { Badge } from "../ui/badge.tsx";
import { Card, Headline } from "../ui/card.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Banner } from "../ui/messages.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { Downloads, PayoutFiles } from "./downloads.tsx";
import { RunTables } from "./run-tables.tsx";

function Totals({ run: { id, payout, reversals, lostGrants, cases } }: { run: Run }): VNode {
  return (
    <div class="totals">
      <Card title="Payouts" aside={<a href={`#/payouts?run=${id}`}>By merchant</a>}>
        <Headline value={sums(payout.sums)}>{pluralize(payout.payments, "payment")}</Headline>
      </Card>
      <Card title="Reversals">
        <Headline value={sums(reversals.sums)}>{pluralize(reversals.count, "reversal")}</Headline>
      </Card>
      <Card title="Lost grants found">
        <Headline value={sums(lostGrants.sums)}>{pluralize(lostGrants.count, "grant")}</Headline>
      </Card>
      <Card title="New cases" aside={<a href="#/cases">See cases</a>}>
        <Headline value={formatNumber(cases.opened)}>
          {`${formatNumber(cases.cleared)} cleared, ${formatNumber(cases.open)} left open`}
        </Headline>
      </Card>
    </div>
  );
}

function Files({ run: { id, day, reports, payout } }: { run: Run }): VNode {
  // A run that has not finished has no reports yet, and may not have published its payouts.
  if (reports.length === 0) {
    return (
      <Banner tone="warn" title="This run has not finished.">
        Its files are not ready.
      </Banner>
    );
  }
  // The desk writes files.csv on request for a run that has none.
  const names = [...new Set([...reports, "files.csv"])];
  return (
    <div class="halves">
      <PayoutFiles run={id} names={payout.files} />
      <Downloads
        title="Reports"
        path={`v1/audit/runs/${id}/reports`}
        names={names}
        prefix={`${day}-run-${id}-`}
      />
    </div>
  );
}

export function RunPage({ id }: { id: number }): VNode {
  const polled = usePolled<Run>(`v1/audit/runs/${id}`, 30_000);
  return (
    <>
      <PageHead
        title={polled.data ? `Run ${id} for ${polled.data.day}` : `Run ${id}`}
        back={{ href: "#/reports", label: "All reports" }}
        badge={polled.data?.dryRun && <Badge tone="plain">Dry run: no money moved</Badge>}
      >
        {polled.data && <span class="soft">Started {dateAndTime(polled.data.startedAt)}</span>}
      </PageHead>
      <Loaded polled={polled}>
        {(run) => (
          <>
            <Totals run={run} />
            <Files run={run} />
            <RunTables run={run} />
          </>
        )}
      </Loaded>
    </>
  );
}
