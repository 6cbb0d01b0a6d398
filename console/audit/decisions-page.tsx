import type { VNode } from "preact";
import type { ResolutionPage, ResolutionRecord } from "../../contracts/messages/resolutions.ts";
import { usePolled } from "../api/use-polled.ts";
import { offsetOf, queryString, useQuery } from "../shell/use-query.ts";
import { dateAndTime, formatNumber, pluralize } from "../text/format.ts";
import { Card } from "../ui/card.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Empty } from "../ui/messages.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { PAGE_SIZE, Paging } from "../ui/paging.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { ToggleGroup } from "../ui/toggle-group.tsx";
import { DECISIONS, ResolutionBadge } from "./labels.tsx";

const STATUSES = [
  { value: "awaiting_approval", label: "Awaiting approval" },
  { value: "", label: "All" },
];

const COLUMNS: Column<ResolutionRecord>[] = [
  {
    title: "Decision",
    cell: ({ id, decision }) => (
      <a href={`#/decisions/${id}`}>
        {id} · {DECISIONS[decision]}
      </a>
    ),
  },
  { title: "Cases", kind: "number", cell: ({ count }) => formatNumber(count) },
  { title: "Reason", kind: "prose", cell: ({ reason }) => reason },
  { title: "By", kind: "prose", cell: ({ by }) => by },
  { title: "When", cell: ({ at }) => dateAndTime(at) },
  { title: "Status", cell: (row) => <ResolutionBadge {...row} /> },
];

export function DecisionsPage(): VNode {
  const [query, change] = useQuery("decisions");
  const status = query.status ?? "";
  const offset = offsetOf(query);
  const path = `v1/audit/resolutions?${queryString({ status, offset, limit: PAGE_SIZE })}`;
  return (
    <>
      <PageHead title="Decisions" back={{ href: "#/cases", label: "All cases" }}>
        <ToggleGroup
          label="Status"
          options={STATUSES}
          chosen={status}
          onChoose={(chosen) => change({ status: chosen })}
        />
      </PageHead>
      <Loaded polled={usePolled<ResolutionPage>(path, 10_000)}>
        {({ resolutions, total }) => (
          <Card title={pluralize(total, "decision")}>
            {total > 0 ? (
              <Table label="Decisions" columns={COLUMNS} rows={resolutions} />
            ) : (
              <Empty title="There are none" />
            )}
            <Paging offset={offset} total={total} onMove={(to) => change({ offset: String(to) })} />
          </Card>
        )}
      </Loaded>
    </>
  );
}
