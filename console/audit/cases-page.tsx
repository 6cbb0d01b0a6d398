import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Case, CasePage } from "../../contracts/messages/reconcile.ts";
import { useSession } from "../api/session.ts";
import { usePolled } from "../api/use-polled.ts";
import { capitalised, pluralize, humanize } from "../text/format.ts";
import { money } from "../text/money.ts";
import { Card } from "../ui/card.tsx";
import { ToggleGroup } from "../ui/toggle-group.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Empty } from "../ui/messages.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { Pager, usePages } from "../ui/pager.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { CaseBadge, CLASSES } from "./labels.tsx";

const PAGE_SIZE = 50;
const STATUSES = ["open", "resolved", "cleared", "all"].map((value) => ({
  value,
  label: capitalised(value),
}));

const COLUMNS: Column<Case>[] = [
  {
    title: "Case",
    cell: (row) => (
      <a href={`#/cases/${row.id}`}>
        {row.id} · {humanize(row.class)}
      </a>
    ),
  },
  { title: "Subject", kind: "prose", cell: ({ subject }) => <code>{subject}</code> },
  { title: "Summary", kind: "prose", cell: ({ summary }) => summary },
  { title: "Day", cell: ({ day }) => day },
  { title: "Amount", kind: "number", cell: ({ amount, currency }) => money(amount, currency) },
  { title: "Status", cell: ({ status }) => <CaseBadge status={status} /> },
];

/** Kept outside the component, so that the filter is unchanged after a visit to a case. */
let lastFilter = { status: "open", class: "", subject: "" };

function Cases({ query }: { query: string }): VNode {
  const pages = usePages();
  const path = `v1/audit/cases?${query}&limit=${PAGE_SIZE}&after=${pages.cursor ?? 0}`;
  return (
    <Loaded polled={usePolled<CasePage>(path, 10_000)}>
      {({ cases, total, next }) => (
        <Card title={pluralize(total, "case")}>
          {cases.length > 0 ? (
            <Table label="Cases" columns={COLUMNS} rows={cases} />
          ) : (
            <Empty title="No cases match">
              The nightly run opens a case for each difference that it cannot settle by itself.
            </Empty>
          )}
          <Pager pages={pages} next={next} />
        </Card>
      )}
    </Loaded>
  );
}

export function CasesPage(): VNode {
  const { roles } = useSession();
  const [filter, setFilter] = useState(lastFilter);
  useEffect(() => void (lastFilter = filter), [filter]);
  const given = Object.entries(filter).filter(([, value]) => value.trim() !== "");
  const query = new URLSearchParams(given.map(([key, value]) => [key, value.trim()])).toString();

  return (
    <>
      <PageHead title="Audit desk">
        {roles.includes("finance") && (
          <>
            <input
              type="search"
              aria-label="Subject"
              placeholder="Exact transaction or file"
              value={filter.subject}
              onInput={(event) => setFilter({ ...filter, subject: event.currentTarget.value })}
            />
            <select
              aria-label="Class"
              value={filter.class}
              onChange={(event) => setFilter({ ...filter, class: event.currentTarget.value })}
            >
              <option value="">Every class</option>
              {CLASSES.map((name) => (
                <option key={name} value={name}>
                  {humanize(name)}
                </option>
              ))}
            </select>
            <ToggleGroup
              label="Status"
              options={STATUSES}
              chosen={filter.status}
              onChoose={(status) => setFilter({ ...filter, status })}
            />
          </>
        )}
      </PageHead>
      <Cases key={query} query={query} />
    </>
  );
}
