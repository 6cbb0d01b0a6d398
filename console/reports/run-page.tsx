import type { VNode } from "preact";
import type { Run } from "../../contracts/messages/reconcile.ts";
import { useSession } from "../api/session.ts";
import { usePolled } from "../api/use-polled.ts";
import { useTask } from "../api/use-task.ts";
import { pluralize, formatNumber } from "../text/format.ts";
import { sums } from "../text/money.ts";
import { Badge } from "../ui/badge.tsx";
import { Card, Headline } from "../ui/card.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Failure } from "../ui/messages.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { RunTables } from "./run-tables.tsx";

function Totals({ run: { payout, reversals, lostGrants, cases } }: { run: Run }): VNode {
  return (
    <div class="totals">
      <Card title="Payouts">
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

function Downloads({ run: { id, day, reports } }: { run: Run }): VNode {
  const { client } = useSession();
  const { isBusy, failure, run } = useTask();
  const download = (name: string): Promise<void> =>
    client.download(`v1/audit/runs/${id}/reports/${encodeURIComponent(name)}`, `${day}-${name}`);
  return (
    <Card title="Downloads">
      <div class="downloads" aria-busy={isBusy}>
        {reports.map((name) => (
          <button key={name} type="button" onClick={() => run(() => download(name))}>
            {name}
          </button>
        ))}
      </div>
      <Failure message={failure} />
    </Card>
  );
}

export function RunPage({ id }: { id: number }): VNode {
  const polled = usePolled<Run>(`v1/audit/runs/${id}`, 30_000);
  return (
    <>
      <PageHead
        title={polled.data ? `Report for ${polled.data.day}` : "Report"}
        back={{ href: "#/reports", label: "All reports" }}
        badge={polled.data?.dryRun && <Badge tone="plain">Dry run: no money moved</Badge>}
      />
      <Loaded polled={polled}>
        {(run) => (
          <>
            <Totals run={run} />
            {run.reports.length > 0 && <Downloads run={run} />}
            <RunTables run={run} />
          </>
        )}
      </Loaded>
    </>
  );
}
