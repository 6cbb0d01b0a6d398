// What one run paid one merchant, and why.
import type { ComponentChildren, VNode } from "preact";
import { useRef } from "preact/hooks";
import type { PayoutDetail, PayoutLine } from "../../contracts/messages/payouts.ts";
import { usePolled } from "../api/use-polled.ts";
import { PayoutFiles } from "../reports/downloads.tsx";
import { offsetOf, queryString, useQuery } from "../shell/use-query.ts";
import { formatNumber } from "../text/format.ts";
import { money } from "../text/money.ts";
import { Card } from "../ui/card.tsx";
import { FilterField } from "../ui/filter-field.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Empty } from "../ui/messages.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { PAGE_SIZE, Paging } from "../ui/paging.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { LINE_COLUMNS, paymentHref, payoutHref } from "./links.tsx";

/** A payout never changes, so this only retries after a failure. */
const READ_AGAIN_MS = 60_000;

const COLUMNS: Column<PayoutLine>[] = [
  {
    title: "Payment",
    kind: "prose",
    cell: ({ transactionSn: id }) => (
      <a href={paymentHref(id)}>
        <code>{id}</code>
      </a>
    ),
  },
  ...LINE_COLUMNS,
];

function Statement({ payout }: { payout: PayoutDetail }): VNode {
  const { breakdown, payments, sales, fee, brought, carried, amount, currency } = payout;
  const row = (label: ComponentChildren, sum: number): VNode => (
    <div>
      <dt>{label}</dt>
      <dd>{money(sum, currency)}</dd>
    </div>
  );
  const runLink = (word: string, run: number | null): VNode | false =>
    run !== null && (
      <>
        {" "}
        {word} <a href={payoutHref({ ...payout, run })}>run {run}</a>
      </>
    );
  const whyCarried = carried < 0 ? "as the merchant's debt" : "for lack of a usable bank account";
  const withheld = brought + sales - fee - carried - amount;
  return (
    <dl class="statement">
      {breakdown === null && row(`Sales less refunds (${formatNumber(payments)})`, sales)}
      {breakdown && row(`Sales (${formatNumber(breakdown.sales.count)})`, breakdown.sales.sum)}
      {breakdown &&
        row(
          `Refunds and recoveries (${formatNumber(breakdown.refunds.count)})`,
          breakdown.refunds.sum,
        )}
      {row("The platform's fee", 0 - fee)}
      {brought !== 0 && row(<>Brought forward{runLink("from", payout.previousRun)}</>, brought)}
      {carried !== 0 &&
        row(
          <>
            Carried forward{runLink("to", payout.nextRun)}, {whyCarried}
          </>,
          -carried,
        )}
      {withheld !== 0 && row("Not accounted for after a restore", -withheld)}
      {row("Paid", amount)}
    </dl>
  );
}

export function PayoutPage({ run }: { run: number }): VNode {
  const [query, change] = useQuery(`payouts/${run}`);
  const { merchant, currency, search } = query;
  const offset = offsetOf(query);
  const key = `v1/audit/runs/${run}/payout?${queryString({ merchant, currency })}`;
  const polled = usePolled<PayoutDetail>(
    `${key}&${queryString({ search, offset, limit: PAGE_SIZE })}`,
    READ_AGAIN_MS,
  );
  // The totals and the search field stay in place while other lines are fetched.
  const latest = useRef({ key, payout: polled.data });
  if (polled.data !== undefined || latest.current.key !== key) {
    latest.current = { key, payout: polled.data };
  }
  const { payout } = latest.current;

  return (
    <>
      <PageHead
        title={`Payout to ${merchant ?? "a merchant"}`}
        back={{ href: "#/payouts", label: "All payouts" }}
      />
      {payout && (
        <>
          <div class="halves">
            <Card
              title={`For ${payout.day ?? "a day that a restore lost"}`}
              aside={<a href={`#/reports/${run}`}>Run {run}</a>}
            >
              <Statement payout={payout} />
            </Card>
            <PayoutFiles run={run} names={payout.files} />
          </div>
          <search class="card filters">
            <FilterField
              label="Payment"
              placeholder="Any part of its id"
              value={search}
              onChange={(typed) => change({ search: typed })}
            />
          </search>
        </>
      )}
      <Loaded polled={polled}>
        {({ breakdown }) => (
          <Card title="Sales and refunds">
            {breakdown === null && (
              <Empty title="The list is gone">
                Its file has been taken from the payouts folder, and the lake cannot give it again.
              </Empty>
            )}
            {breakdown?.total === 0 && (
              <Empty title={search ? "None match" : "This payout has none"} />
            )}
            {breakdown && breakdown.total > 0 && (
              <Table label="Payments" columns={COLUMNS} rows={breakdown.lines} />
            )}
            {breakdown && (
              <Paging
                offset={offset}
                total={breakdown.total}
                onMove={(to) => change({ offset: String(to) })}
              />
            )}
          </Card>
        )}
      </Loaded>
    </>
  );
}
