import type { VNode } from "preact";
import type { AdmitterStatus, EnvoyStatus } from "../../contracts/messages/admitter.ts";
import { perSecond, secondsBetween, formatDuration, UNKNOWN } from "../text/format.ts";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { Empty } from "../ui/messages.tsx";
import { type Column, Table } from "../ui/table.tsx";

function whileReporting(title: string, read: (envoy: EnvoyStatus) => string): Column<EnvoyStatus> {
  return { title, kind: "number", cell: (envoy) => (envoy.reporting ? read(envoy) : UNKNOWN) };
}

export function FleetCard({ status: { fleet, now } }: { status: AdmitterStatus }): VNode {
  const columns: Column<EnvoyStatus>[] = [
    { title: "Envoy", kind: "prose", cell: ({ instance }) => <code>{instance}</code> },
    {
      title: "State",
      cell: ({ reporting, lastSeenAt }) =>
        reporting ? (
          <Badge tone="good">Reporting</Badge>
        ) : (
          <Badge tone="bad">Silent {formatDuration(secondsBetween(lastSeenAt, now))}</Badge>
        ),
    },
    whileReporting("Demand", (envoy) => perSecond(envoy.demandPerSecond)),
    whileReporting("Share", (envoy) => perSecond(envoy.sharePerSecond)),
    whileReporting("Shed", (envoy) => perSecond(envoy.shedPerSecond)),
    whileReporting("Up for", (envoy) => formatDuration(envoy.uptimeMs / 1000)),
    { title: "Config", cell: ({ configVersion }) => <code>{configVersion}</code> },
  ];
  const reporting = fleet.filter((envoy) => envoy.reporting).length;
  const count = (
    <span class="soft">
      {reporting} of {fleet.length} reporting
    </span>
  );
  return (
    <Card title="Envoy fleet" aside={fleet.length > 0 && count} class="fleet">
      {fleet.length > 0 ? (
        <Table label="Envoys" columns={columns} rows={fleet} />
      ) : (
        <Empty title="No Envoy has reported">
          Each reports to <code>admitter.url</code>, with <code>SURGEGATE_CONTROL_KEY</code>.
        </Empty>
      )}
    </Card>
  );
}
