import type { VNode } from "preact";
import type { AdmitterStatus, RouteStatus } from "../../contracts/messages/admitter.ts";
import { formatNumber, milliseconds, perSecond, UNKNOWN } from "../text/format.ts";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { Empty } from "../ui/messages.tsx";
import { type Column, Table } from "../ui/table.tsx";

/** A full backend takes about twice its normal time, so only more than that is a warning. */
const SLOWER_FROM = 1.3;
const SLOW_FROM = 3;

const time = (ms: number | null): string => (ms === null ? UNKNOWN : milliseconds(ms));

function againstNormal({ typicalMs, normalMs }: RouteStatus): VNode {
  if (typicalMs === null) return <Badge tone="plain">No traffic</Badge>;
  const stretch = typicalMs / normalMs;
  if (stretch < SLOWER_FROM) return <Badge tone="good">Normal</Badge>;
  return <Badge tone={stretch < SLOW_FROM ? "info" : "warn"}>{stretch.toFixed(1)} × normal</Badge>;
}

function p99AndTarget({ p99Ms, targetMs }: RouteStatus): string {
  return targetMs === null ? time(p99Ms) : `${time(p99Ms)}, target ${time(targetMs)}`;
}

const COLUMNS: Column<RouteStatus>[] = [
  { title: "Route", kind: "prose", cell: ({ name }) => <code>{name}</code> },
  { title: "State", cell: againstNormal },
  { title: "Typical time", kind: "number", cell: ({ typicalMs }) => time(typicalMs) },
  { title: "Normal time", kind: "number", cell: ({ normalMs }) => time(normalMs) },
  { title: "P99", kind: "number", cell: p99AndTarget },
  { title: "Requests", kind: "number", cell: (route) => perSecond(route.requestsPerSecond) },
  { title: "Cost in units", kind: "number", cell: ({ cost }) => formatNumber(cost) },
];

export function RoutesCard({ status: { routes, latency } }: { status: AdmitterStatus }): VNode {
  const rows = latency.health === "noReports" ? [] : routes;
  return (
    <Card title="Routes" class="routes">
      {rows.length > 0 ? (
        <Table label="Routes" columns={COLUMNS} rows={rows} />
      ) : (
        <Empty title="No route has been timed">
          Each is listed while an Envoy reports its traffic.
        </Empty>
      )}
    </Card>
  );
}
