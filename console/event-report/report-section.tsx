import type { VNode } from "preact";
import type { Figures } from "../../contracts/messages/event-report.ts";
import type { ReportSection, ReportTable } from "../../contracts/wording/report-layout.ts";
import { Chart } from "../live/chart.tsx";
import type { Timeline } from "../live/timeline.ts";
import { Card, Facts } from "../ui/card.tsx";
import { type Column, Table } from "../ui/table.tsx";

function columnsOf({ columns }: ReportTable): Column<string[]>[] {
  return columns.map((column, index) => ({ ...column, cell: (row) => row[index] }));
}

interface SectionProps {
  section: ReportSection;
  timeline: Timeline<Figures>;
  showTime: (atMs: number) => string;
}

export function SectionCard({ section, timeline, showTime }: SectionProps): VNode {
  const { title, facts, charts, tables } = section;
  return (
    <Card title={title} class="report-section">
      <Facts facts={facts} />
      <div class="report-charts">
        {charts.map(({ title: chartTitle, lines, ...axis }) => (
          <div key={chartTitle}>
            <h3>{chartTitle}</h3>
            <Chart {...axis} timeline={timeline} series={lines} showTime={showTime} />
          </div>
        ))}
      </div>
      {tables.map((table) => (
        <div key={table.title}>
          <h3>{table.title}</h3>
          <Table label={`${title}: ${table.title}`} columns={columnsOf(table)} rows={table.rows} />
        </div>
      ))}
    </Card>
  );
}
