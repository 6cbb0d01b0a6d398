import type { VNode } from "preact";
import type { HistoryPoint, RoomStatus } from "../../contracts/messages/admitter.ts";
import { absentIn } from "../../contracts/wording/line.ts";
import { formatNumber, perSecond, formatDuration, UNKNOWN } from "../text/format.ts";
import { Card, Headline } from "../ui/card.tsx";
import { Chart } from "./chart.tsx";
import type { Timeline } from "./timeline.ts";

interface RoomCardProps {
  room: RoomStatus;
  timeline: Timeline;
}

function lineCaption(room: RoomStatus): string {
  const { problem, worker, waiting, waitSeconds, shadowQueued = 0 } = room;
  if (worker === null) return "the room has not answered";
  if (problem !== null) return `${formatNumber(waiting)} when the room last answered`;
  if (worker.mode === "shadow") {
    return `${formatNumber(shadowQueued)} would have been sent to the line`;
  }
  if (waiting === 0) return "nobody is waiting";
  const waits =
    waitSeconds === null
      ? "nobody has come through it yet"
      : `median wait ${formatDuration(waitSeconds.p50)}, P90 ${formatDuration(waitSeconds.p90)}`;
  const absent = absentIn(room);
  return absent > 0 ? `${formatNumber(absent)} of them absent; ${waits}` : waits;
}

export function LineCard({ room, timeline }: RoomCardProps): VNode {
  const read = (point: HistoryPoint): number | undefined => point.rooms[room.name]?.waiting;
  const inside = room.active !== null && (
    <span class="soft">{formatNumber(room.active)} inside</span>
  );
  return (
    <Card title="In line" aside={inside}>
      <Headline value={room.problem === null ? formatNumber(room.waiting) : UNKNOWN}>
        {lineCaption(room)}
      </Headline>
      <Chart
        timeline={timeline}
        format={formatNumber}
        series={[{ label: "Waiting", color: "blue", variant: "area", read }]}
      />
    </Card>
  );
}

export function FlowCard({ room, timeline }: RoomCardProps): VNode {
  const reader =
    (key: keyof HistoryPoint["rooms"][string]) =>
    (point: HistoryPoint): number | undefined =>
      point.rooms[room.name]?.[key];
  const isKnown = room.problem === null;
  const { admitted = 0, walkedIn = 0, bypassed = 0 } = room.totals ?? {};
  const byBypass = bypassed > 0 ? `, ${formatNumber(bypassed)} bypassed` : "";
  const total = room.totals && `${formatNumber(admitted + walkedIn)} let in${byBypass}`;
  return (
    <Card title="Arrivals and admissions" aside={total && <span class="soft">{total}</span>}>
      <Headline value={isKnown ? perSecond(room.admittedPerSecond) : UNKNOWN}>
        {isKnown ? `admitted, ${perSecond(room.arrivalsPerSecond)} arriving` : "not known"}
      </Headline>
      <Chart
        timeline={timeline}
        format={perSecond}
        series={[
          { label: "Arrivals", color: "amber", read: reader("arrivalsPerSecond") },
          { label: "Admitted", color: "green", variant: "area", read: reader("admittedPerSecond") },
          { label: "Rate", color: "grey", variant: "dashed", read: reader("admitPerSecond") },
        ]}
      />
    </Card>
  );
}
