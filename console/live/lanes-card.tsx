import type { VNode } from "preact";
import type { RoomStatus } from "../../contracts/messages/admitter.ts";
import type { LaneReport } from "../../contracts/messages/room.ts";
import { formatDuration, formatNumber, UNKNOWN } from "../text/format.ts";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/card.tsx";
import { type Column, Table } from "../ui/table.tsx";

type Lane = LaneReport & { name: string };

function figure(title: string, cell: (lane: Lane) => string): Column<Lane> {
  return { title, kind: "number", cell };
}

const COLUMNS: Column<Lane>[] = [
  { title: "Lane", kind: "prose", cell: ({ name }) => <code>{name}</code> },
  figure("Share", ({ share }) => `${formatNumber(share * 100)}%`),
  figure("In line", ({ waiting }) => formatNumber(waiting)),
  figure("Present", ({ present }) => formatNumber(present)),
  figure("Admitted", ({ admitted }) => formatNumber(admitted)),
  figure("Lapsed", ({ lapsed }) => formatNumber(lapsed)),
  figure("Median wait", ({ waitSeconds: wait }) => (wait ? formatDuration(wait.p50) : UNKNOWN)),
];

/** Left out for a room that has only the main lane and is open to everyone. */
export function LanesCard({ room }: { room: RoomStatus }): VNode | null {
  const lanes = Object.entries(room.lanes ?? {}).map(([name, lane]) => ({ name, ...lane }));
  if (lanes.length <= 1 && !room.inviteOnly) return null;
  const aside = (
    <span class="soft">
      {room.problem !== null && "when the room last answered "}
      {room.inviteOnly && <Badge tone="info">Invite only</Badge>}
    </span>
  );
  return (
    <Card title="Lanes" aside={aside}>
      <Table label="Lanes" columns={COLUMNS} rows={lanes} />
    </Card>
  );
}
