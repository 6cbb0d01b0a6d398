import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { CasePage } from "../../contracts/messages/reconcile.ts";
import type { DeskSummary } from "../../contracts/messages/resolutions.ts";
import { usePolled } from "../api/use-polled.ts";
import { offsetOf, queryString, useQuery, useScrollBack } from "../shell/use-query.ts";
import { capitalised, pluralize } from "../text/format.ts";
import { Card } from "../ui/card.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Banner, Empty, Failure } from "../ui/messages.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { PAGE_SIZE, Paging } from "../ui/paging.tsx";
import { Table } from "../ui/table.tsx";
import { ToggleGroup } from "../ui/toggle-group.tsx";
import { BulkResolution } from "./decide/bulk-resolution.tsx";
import { CASE_COLUMNS } from "./case-columns.tsx";
import { type ApiFilter, apiFilterOf, CaseFilterFields } from "./case-filter.tsx";
import { type Outcome, OutcomeBanner } from "./decide/outcome.tsx";
import { selectColumn, SelectPage, useSelection } from "./selection.tsx";

const STATUSES = ["open", "resolved", "cleared", "all"].map((value) => ({
  value,
  label: capitalised(value),
}));

interface CasesProps {
  filter: ApiFilter;
  offset: number;
  onMove: (offset: number) => void;
  onDecided: () => void;
}

function Cases({ filter, offset, onMove, onDecided }: CasesProps): VNode {
  const filterText = queryString(filter);
  const polled = usePolled<CasePage>(
    `v1/audit/cases?${filterText}&limit=${PAGE_SIZE}&offset=${offset}`,
    10_000,
  );
  const selection = useSelection(filterText);
  const [outcome, setOutcome] = useState<Outcome | null>(null);
  useEffect(() => setOutcome(null), [filterText]);
  useScrollBack("cases", polled.data !== undefined);

  const finish = (ended: Outcome): void => {
    setOutcome(ended);
    if (ended.isRecorded) selection.clear();
    polled.refresh();
    onDecided();
  };
  return (
    <>
      <Loaded polled={polled}>
        {({ cases, total }) => (
          <Card
            title={pluralize(total, "case")}
            aside={<SelectPage cases={cases} selection={selection} />}
          >
            {cases.length > 0 ? (
              <Table
                label="Cases"
                columns={[selectColumn(selection), ...CASE_COLUMNS]}
                rows={cases}
              />
            ) : (
              <Empty title="No cases match">
                The nightly run opens a case for each difference that it cannot settle by itself.
              </Empty>
            )}
            <Paging offset={offset} total={total} onMove={onMove} />
          </Card>
        )}
      </Loaded>
      <div class="dock">
        <OutcomeBanner outcome={outcome} onClose={() => setOutcome(null)} />
        <BulkResolution
          selection={selection}
          filter={filter}
          total={polled.data?.total}
          onStart={() => setOutcome(null)}
          onOutcome={finish}
        />
      </div>
    </>
  );
}

export function CasesPage(): VNode {
  const [query, change] = useQuery("cases");
  const desk = usePolled<DeskSummary>("v1/audit/desk", 10_000);
  const { currencies = [], awaitingApproval = 0 } = desk.data ?? {};
  const filter = apiFilterOf(query, currencies[0]);

  return (
    <>
      <PageHead title="Audit desk">
        {desk.data && (
          <>
            <a href="#/decisions">Past decisions</a>
            <ToggleGroup
              label="Status"
              options={STATUSES}
              chosen={query.status || "open"}
              onChoose={(status) => change({ status })}
            />
          </>
        )}
      </PageHead>
      {awaitingApproval > 0 && (
        <Banner
          tone="info"
          title={`Awaiting a second person: ${pluralize(awaitingApproval, "decision")}.`}
        >
          <a href="#/decisions?status=awaiting_approval">Review</a>
        </Banner>
      )}
      {desk.data && <CaseFilterFields query={query} currencies={currencies} change={change} />}
      {typeof filter === "string" && <Failure message={filter} />}
      {filter === undefined && <Loaded polled={desk}>{() => null}</Loaded>}
      {typeof filter === "object" && (
        <Cases
          filter={filter}
          offset={offsetOf(query)}
          onMove={(offset) => change({ offset: String(offset) })}
          onDecided={desk.refresh}
        />
      )}
    </>
  );
}
