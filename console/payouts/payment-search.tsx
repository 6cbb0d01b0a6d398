// From a payment's id to the payouts that hold it.
import type { VNode } from "preact";
import type { LineSearch } from "../../contracts/messages/payouts.ts";
import { usePolled } from "../api/use-polled.ts";
import { queryString } from "../shell/use-query.ts";
import { Card } from "../ui/card.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Banner, Empty } from "../ui/messages.tsx";
import { CursorPaging, usePages } from "../ui/cursor-paging.tsx";
import { PagedTable } from "../ui/paging.tsx";
import type { Column } from "../ui/table.tsx";
import { LINE_COLUMNS, payoutHref } from "./links.tsx";

/** A search reads every run's list of sales, so it is seldom repeated. */
const SEARCH_AGAIN_MS = 300_000;

const COLUMNS: Column<LineSearch["lines"][number]>[] = [
  { title: "Payment", kind: "prose", cell: ({ transactionSn }) => <code>{transactionSn}</code> },
  {
    title: "Payout",
    kind: "prose",
    cell: (line) => (
      <a href={payoutHref(line, line.transactionSn)}>
        To {line.merchantId} for {line.runDay}, run {line.run}
      </a>
    ),
  },
  ...LINE_COLUMNS,
];

export function PaymentSearch({ search }: { search: string }): VNode {
  const pages = usePages();
  const path = `v1/audit/payout-lines?${queryString({ search, before: pages.cursor })}`;
  return (
    <Loaded polled={usePolled<LineSearch>(path, SEARCH_AGAIN_MS)}>
      {({ lines, hasMoreMatches, unsearchedRuns, next }) => (
        <Card
          title={
            pages.cursor === undefined ? "In payouts" : `In payouts before run ${pages.cursor}`
          }
        >
          {hasMoreMatches && (
            <Banner tone="info" title="More payments match than are shown.">
              Type more of the id.
            </Banner>
          )}
          {unsearchedRuns.length > 0 && (
            <Banner tone="warn" title="Some runs could not be searched.">
              The list of sales is gone for run {unsearchedRuns.join(", ")}.
            </Banner>
          )}
          {lines.length > 0 ? (
            <PagedTable label="Payments" columns={COLUMNS} rows={lines} />
          ) : (
            <Empty title="Not in the payouts that were searched">
              It may wait for a file, have been reversed, or be held by{" "}
              <a href={`#/cases?${queryString({ status: "all", search })}`}>one of its cases</a>.
            </Empty>
          )}
          {next !== null && (
            <p class="soft">
              Runs before run {next} have not been searched yet. Go on to search them.
            </p>
          )}
          <CursorPaging pages={pages} next={next} />
        </Card>
      )}
    </Loaded>
  );
}
