import type { VNode } from "preact";
import type {
  AdmitterStatus,
  HistoryPoint,
  SignalStatus,
} from "../../contracts/messages/admitter.ts";
import { formatNumber, milliseconds, perSecond, signalFormat, UNKNOWN } from "../text/format.ts";
import { Badge } from "../ui/badge.tsx";
import { Card, Headline } from "../ui/card.tsx";
import { Chart, type Series } from "./chart.tsx";
import type { Timeline } from "./timeline.ts";

interface BackendCardProps {
  status: AdmitterStatus;
  timeline: Timeline;
}

/** The control law holds a signal at its limit, so a value this close to it is normal. */
const AT_TARGET_TOLERANCE = 0.05;
const AXIS_TOP_IN_TARGETS = 4;

function TargetBadge({ value, target }: { value: number | null; target: number }): VNode {
  if (value === null) return <Badge tone="plain">No data</Badge>;
  if (value > target * (1 + AT_TARGET_TOLERANCE)) return <Badge tone="bad">Over target</Badge>;
  if (value >= target * (1 - AT_TARGET_TOLERANCE)) return <Badge tone="info">At target</Badge>;
  return <Badge tone="good">Under target</Badge>;
}

const P99_SERIES: Series<HistoryPoint> = {
  label: "P99",
  color: "violet",
  variant: "area",
  read: (point) => point.latencyP99Ms,
};
const TARGET_SERIES: Series<HistoryPoint> = {
  label: "Target",
  color: "red",
  variant: "dashed",
  read: (point) => point.latencyTargetMs,
};

function latencyCaption({
  health,
  hasTarget,
  stretch,
  targetMs,
  configuredTargetMs,
}: AdmitterStatus["latency"]): string {
  const target = hasTarget ? `target ${milliseconds(targetMs)}` : "no target is set";
  if (health === "noReports") return `no Envoy is reporting; ${target}`;
  if (health === "noTraffic") return `no traffic; ${target}`;
  if (!hasTarget) return `requests take ${stretch.toFixed(1)} times their normal time`;
  if (targetMs > configuredTargetMs) {
    return `${target}, relaxed from ${milliseconds(configuredTargetMs)}`;
  }
  return target;
}

export function LatencyCard({ status: { latency }, timeline }: BackendCardProps): VNode {
  const p99Ms = latency.health === "ok" ? latency.p99Ms : null;
  const badge = (latency.hasTarget || p99Ms === null) && (
    <TargetBadge value={p99Ms} target={latency.targetMs} />
  );
  return (
    <Card title="P99 latency" aside={badge}>
      <Headline value={p99Ms === null ? UNKNOWN : milliseconds(p99Ms)}>
        {latencyCaption(latency)}
      </Headline>
      <Chart
        key={latency.hasTarget}
        timeline={timeline}
        format={milliseconds}
        axisLabel={(ms) => (ms < 1000 ? milliseconds(ms) : `${formatNumber(ms / 1000)} s`)}
        maxAxisTop={latency.targetMs * AXIS_TOP_IN_TARGETS}
        series={latency.hasTarget ? [P99_SERIES, TARGET_SERIES] : [P99_SERIES]}
      />
    </Card>
  );
}

export function SignalCard(props: { signal: SignalStatus; timeline: Timeline }): VNode {
  const { name, value, limit, unit } = props.signal;
  const format = signalFormat(props.signal);
  const shown = value === null ? UNKNOWN : format(value);
  return (
    <Card title={name} aside={<TargetBadge value={value} target={limit} />}>
      <Headline value={shown}>{`limit ${format(limit)}`}</Headline>
      <Chart
        key={unit}
        timeline={props.timeline}
        format={format}
        axisLabel={unit === "ratio" ? format : undefined}
        minAxisTop={0}
        series={[
          { label: name, color: "violet", variant: "area", read: (point) => point.signals[name] },
          { label: "Limit", color: "red", variant: "dashed", read: () => limit },
        ]}
      />
    </Card>
  );
}

export function TrafficCard({ status, timeline }: BackendCardProps): VNode {
  const { core, checkout, browse, shed } = status.traffic;
  const isKnown = status.latency.health !== "noReports";
  const mix = `${formatNumber(core)} core, ${formatNumber(checkout)} checkout, ${formatNumber(browse)} browse`;
  const shedding = shed > 0 && <Badge tone="warn">Shedding {perSecond(shed)}</Badge>;
  return (
    <Card title="Requests to the backend" aside={shedding}>
      <Headline value={isKnown ? perSecond(core + checkout + browse) : UNKNOWN}>
        {isKnown ? mix : "no Envoy is reporting"}
      </Headline>
      <Chart
        timeline={timeline}
        format={perSecond}
        series={[
          {
            label: "Forwarded",
            color: "blue",
            variant: "area",
            read: (at) => at.requestsPerSecond,
          },
          { label: "Shed", color: "red", read: (at) => at.shedPerSecond },
        ]}
      />
    </Card>
  );
}
