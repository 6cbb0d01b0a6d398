import type { VNode } from "preact";
import type { RunPage } from "../../contracts/messages/reconcile.ts";
import { usePolled } from "../api/use-polled.ts";
import { dateAndTime, formatNumber, sentence, formatDuration } from "../text/format.ts";
import { sums } from "../text/money.ts";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Banner, Empty } from "../ui/messages.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { CursorPaging, usePages } from "../ui/cursor-paging.tsx";
import { type Column, Table } from "../ui/table.tsx";

const COLUMNS: Column<RunPage["runs"][number]>[] = [
  {
    title: "Run",
    cell: ({ id, day, dryRun }) => (
      <>
        <a href={`#/reports/${id}`}>
          {day} · run {id}
        </a>{" "}
        {dryRun && <Badge tone="plain">Dry run</Badge>}
      </>
    ),
  },
  { title: "Started", kind: "prose", cell: ({ startedAt }) => dateAndTime(startedAt) },
  { title: "Took", kind: "number", cell: ({ seconds }) => formatDuration(seconds.total) },
  { title: "Payouts", kind: "number", cell: ({ payout }) => sums(payout.sums) },
  { title: "Reversals", kind: "number", cell: ({ reversals }) => formatNumber(reversals.count) },
  { title: "New cases", kind: "number", cell: ({ cases }) => formatNumber(cases.opened) },
  { title: "Left open", kind: "number", cell: ({ cases }) => formatNumber(cases.open) },
];

export function RunsPage(): VNode {
  const pages = usePages();
  const query = pages.cursor === undefined ? "" : `?before=${pages.cursor}`;
  const polled = usePolled<RunPage>(`v1/audit/runs${query}`, 10_000);
  const schedule = (nextRunAt: string | null): VNode => (
    <span class="soft">{nextRunAt ? `Next: ${dateAndTime(nextRunAt)}` : "None is scheduled"}</span>
  );
  return (
    <>
      <PageHead title="Nightly reports" />
      <Loaded polled={polled}>
        {({ runs, next, running, lastError, nextRunAt }) => (
          <>
            {lastError !== null && (
              <Banner tone="bad" title="The last attempt failed.">
                {sentence(lastError)}
              </Banner>
            )}
            {running !== null && (
              <Banner tone="info" title="A run is under way.">
                {sentence(running)}
              </Banner>
            )}
            <Card title="Runs" aside={schedule(nextRunAt)}>
              {runs.length > 0 ? (
                <Table label="Nights" columns={COLUMNS} rows={runs} />
              ) : (
                <Empty title="No night has been reconciled yet">
                  To run one now: <code>surgegate reconcile</code>
                </Empty>
              )}
              <CursorPaging pages={pages} next={next} />
            </Card>
          </>
        )}
      </Loaded>
    </>
  );
}
