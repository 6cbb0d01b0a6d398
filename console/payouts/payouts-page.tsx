import type { VNode } from "preact";
import type { PayoutPage, PayoutSummary } from "../../contracts/messages/payouts.ts";
import { usePolled } from "../api/use-polled.ts";
import { offsetOf, type Query, queryString, useQuery, useScrollBack } from "../shell/use-query.ts";
import { formatNumber, pluralize } from "../text/format.ts";
import { money } from "../text/money.ts";
import { Card } from "../ui/card.tsx";
import { FilterField } from "../ui/filter-field.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Empty } from "../ui/messages.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { PAGE_SIZE, Paging } from "../ui/paging.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { payoutHref } from "./links.tsx";
import { PaymentSearch } from "./payment-search.tsx";

const NO_FILTER = { merchant: "", from: "", to: "", run: "", payment: "" };

function sum(
  title: string,
  key: "sales" | "fee" | "brought" | "amount" | "carried",
): Column<PayoutSummary> {
  return { title, kind: "number", cell: (payout) => money(payout[key], payout.currency) };
}

const COLUMNS: Column<PayoutSummary>[] = [
  {
    title: "Merchant",
    kind: "prose",
    cell: (payout) => <a href={payoutHref(payout)}>{payout.merchantId}</a>,
  },
  { title: "Day", cell: ({ day }) => day },
  { title: "Run", kind: "number", cell: ({ run }) => run },
  { title: "Payments", kind: "number", cell: ({ payments }) => formatNumber(payments) },
  sum("Sales less refunds", "sales"),
  sum("Fee", "fee"),
  sum("Brought forward", "brought"),
  sum("Carried", "carried"),
  sum("Paid", "amount"),
];

function Payouts({ query, change }: { query: Query; change: (changes: Query) => void }): VNode {
  const { merchant, from, to, run } = query;
  const offset = offsetOf(query);
  const path = `v1/audit/payouts?${queryString({ merchant, from, to, run, offset, limit: PAGE_SIZE })}`;
  const polled = usePolled<PayoutPage>(path, 30_000);
  useScrollBack("payouts", polled.data !== undefined);
  return (
    <Loaded polled={polled}>
      {({ payouts, total }) => (
        <Card title={pluralize(total, "payout") + (run ? ` of run ${run}` : "")}>
          {total > 0 ? (
            <Table label="Payouts" columns={COLUMNS} rows={payouts} />
          ) : (
            <Empty title="No payouts match">
              A payout has the day that its run reconciled, which is usually the day before the run.
            </Empty>
          )}
          <Paging
            offset={offset}
            total={total}
            onMove={(next) => change({ offset: String(next) })}
          />
        </Card>
      )}
    </Loaded>
  );
}

export function PayoutsPage(): VNode {
  const [query, change] = useQuery("payouts");
  // A search for a payment covers every merchant and day, so it and the filter replace each other.
  const filterBy =
    (key: string) =>
    (value: string): void =>
      change({ payment: "", [key]: value });
  return (
    <>
      <PageHead title="Payouts" />
      <search class="card filters">
        <FilterField
          label="Merchant"
          placeholder="Any part of its id"
          value={query.merchant}
          onChange={filterBy("merchant")}
        />
        <FilterField label="First day" kind="day" value={query.from} onChange={filterBy("from")} />
        <FilterField label="Last day" kind="day" value={query.to} onChange={filterBy("to")} />
        <FilterField
          label="Or find a payment"
          pauseMs={900}
          placeholder="Any part of its id"
          value={query.payment}
          onChange={(payment) => change({ ...NO_FILTER, payment })}
        />
        <button
          type="button"
          disabled={!Object.keys(NO_FILTER).some((key) => query[key])}
          onClick={() => change(NO_FILTER)}
        >
          Clear
        </button>
      </search>
      {query.payment ? (
        <PaymentSearch key={query.payment} search={query.payment} />
      ) : (
        <Payouts query={query} change={change} />
      )}
    </>
  );
}
