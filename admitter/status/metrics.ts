// Rooms and filters have no /metrics of their own, so what they report is published here too.
import { Counter, Gauge } from "@prometheus-io/client";
import { type AdmitterStatus, CAUSES, type RoomStatus } from "../../contracts/messages/admitter.ts";
import { type LaneReport, roomReportSchema } from "../../contracts/messages/room.ts";
import type { FilterTotals } from "../../contracts/messages/filter.ts";
import type { Admitter } from "../admitter.ts";
import { statusOf } from "./status.ts";

/** A value that is not known has no series. */
type Value = number | boolean | null | undefined;
type Series = [labels: Record<string, string>, value: Value];

interface Metric {
  /** The name without the prefix `surgegate_`. One that ends in `_total` is a counter. */
  name: string;
  help: string;
  labels?: string[];
  read: (status: AdmitterStatus, fleet: FilterTotals) => Series[];
}

const seconds = (ms: number | null | undefined): Value => ms && ms / 1000;

function unlabelled(name: string, help: string, read: (status: AdmitterStatus) => Value): Metric {
  return { name, help, read: (status) => [[{}, read(status)]] };
}

/** Returns a function that defines a metric with one series for each room, or for each signal. */
function labelledBy<Item extends { name: string }>(
  label: string,
  itemsOf: (status: AdmitterStatus) => Item[],
): (name: string, help: string, read: (item: Item) => Value) => Metric {
  return (name, help, read) => ({
    name,
    help,
    labels: [label],
    read: (status) => itemsOf(status).map((item) => [{ [label]: item.name }, read(item)]),
  });
}

const byRoom = labelledBy("room", (status) => status.rooms);
const bySignal = labelledBy("signal", (status) => status.signals);

const LAW: Metric[] = [
  {
    name: "admission_cause",
    help: "1 for what holds the rate where it is, with the signal if one binds.",
    labels: ["cause", "signal"],
    read: ({ decision }) =>
      CAUSES.map((cause) => {
        const binds = cause === decision.cause;
        return [{ cause, signal: binds ? (decision.signal ?? "") : "" }, binds];
      }),
  },
  {
    name: "admission_reason_info",
    help: "The reason in words. Its figures are left out, so that the series are few.",
    labels: ["reason"],
    read: ({ decision }) => [[{ reason: decision.reason.replace(/(?<=^|[ (])\d[\d.]*/g, "N") }, 1]],
  },
  unlabelled("load_units", "Load on the backend, a second.", (s) => s.decision.loadUnitsPerSecond),
  unlabelled("ceiling_units", "The ceiling that binds.", (s) => s.decision.ceilingUnitsPerSecond),
  unlabelled(
    "brake_on",
    "1 while the brake is on.",
    (s) => s.decision.brakeUnitsPerSecond !== null,
  ),
  unlabelled("latency_p99_seconds", "The backend's recent P99.", (s) => seconds(s.latency.p99Ms)),
  unlabelled("latency_target_seconds", "The target in force.", (s) => seconds(s.latency.targetMs)),
  unlabelled(
    "latency_target_relaxed",
    "1 while the target in force is above the configured one.",
    ({ latency }) => latency.targetMs > latency.configuredTargetMs,
  ),
  bySignal("signal_value", "Absent without a usable answer.", (signal) => signal.value),
  bySignal("signal_limit", "The value to stay under.", (signal) => signal.limit),
  bySignal("signal_up", "1 while it gives a usable answer.", (signal) => signal.health === "ok"),
];

const ROOMS: Metric[] = [
  byRoom("room_up", "1 while the room answers.", (room) => room.problem === null),
  byRoom("room_admit_rate", "Visitors allowed in a second.", (room) => room.admitPerSecond),
  byRoom("room_overridden", "1 while an operator sets the rate.", (room) => room.override !== null),
  byRoom("room_waiting", "The length of the line.", (room) => room.worker && room.waiting),
  byRoom("room_joined_total", "Tickets given out.", (room) => room.totals?.joined),
  byRoom("room_admitted_total", "Tickets that bought a pass.", (room) => room.totals?.admitted),
  byRoom("room_lapsed_total", "Tickets that lapsed.", (room) => room.totals?.lapsed),
  byRoom("room_walked_in_total", "Passes given with no wait.", (room) => room.totals?.walkedIn),
  byRoom("room_bypassed_total", "Passes given by bypass.", (room) => room.totals?.bypassed),
  byRoom(
    "room_shadow_queued_total",
    "Would have waited, but for shadow mode.",
    (room) => room.shadowQueued,
  ),
  byRoom("room_wait_p50_seconds", "The median recent wait.", (room) => room.waitSeconds?.p50),
  byRoom("room_wait_p99_seconds", "The P99 of recent waits.", (room) => room.waitSeconds?.p99),
  {
    name: "room_state",
    help: "1 for the room's state.",
    labels: ["room", "state"],
    read: ({ rooms }) =>
      rooms.flatMap((room) =>
        roomReportSchema.shape.state.options.map((state): Series => [
          { room: room.name, state },
          room.worker && room.state === state,
        ]),
      ),
  },
];

function byLane(name: string, help: string, read: (lane: LaneReport) => Value): Metric {
  const seriesOf = ({ name: room, lanes = {} }: RoomStatus): Series[] =>
    Object.entries(lanes).map(([lane, report]) => [{ room, lane }, read(report)]);
  return { name, help, labels: ["room", "lane"], read: ({ rooms }) => rooms.flatMap(seriesOf) };
}

const LANES: Metric[] = [
  byLane("lane_share", "Its part of the admissions while all lanes are busy.", (it) => it.share),
  byLane("lane_waiting", "Tickets that are neither admitted nor lapsed.", (it) => it.waiting),
  byLane("lane_present", "Those who wait and are still there.", (it) => it.present),
  byLane("lane_joined_total", "Tickets given out.", (it) => it.joined),
  byLane("lane_admitted_total", "Tickets that bought a pass.", (it) => it.admitted),
  byLane("lane_lapsed_total", "Tickets that lapsed.", (it) => it.lapsed),
  byLane("lane_wait_p50_seconds", "The median recent wait.", (it) => it.waitSeconds?.p50),
  byLane("lane_wait_p99_seconds", "The P99 of recent waits.", (it) => it.waitSeconds?.p99),
];

const FLEET: Metric[] = [
  unlabelled(
    "fleet_envoys",
    "Envoys that are reporting.",
    ({ fleet }) => fleet.filter((envoy) => envoy.reporting).length,
  ),
  unlabelled(
    "fleet_silent_envoys",
    "Envoys that stopped reporting in the last 5 minutes.",
    ({ fleet }) => fleet.filter((envoy) => !envoy.reporting).length,
  ),
  {
    name: "fleet_requests_total",
    help: "Requests over all Envoys, by what the filter did with them.",
    labels: ["class", "verdict"],
    read: (_, { forwarded, shed, overPassLimit, withoutPass }) => [
      [{ class: "core", verdict: "forwarded" }, forwarded.core],
      [{ class: "checkout", verdict: "forwarded" }, forwarded.checkout],
      [{ class: "browse", verdict: "forwarded" }, forwarded.browse],
      [{ class: "checkout", verdict: "shed" }, shed.checkout],
      [{ class: "browse", verdict: "shed" }, shed.browse],
      [{ class: "gated", verdict: "over_pass_limit" }, overPassLimit],
      [{ class: "gated", verdict: "without_pass" }, withoutPass],
    ],
  },
  {
    name: "fleet_overload_errors_total",
    help: "Forwarded requests that timed out, were reset, or got 502, 503 or 504.",
    read: (_, { overloadErrors }) => [[{}, overloadErrors]],
  },
];

export function registerMetrics(admitter: Admitter): void {
  // A scrape collects every metric in one iteration of the event loop, so they share one status.
  let shared: AdmitterStatus | undefined;
  function status(): AdmitterStatus {
    if (shared === undefined) setImmediate(() => (shared = undefined));
    return (shared ??= statusOf(admitter));
  }

  for (const { name, help, labels = [], read } of [...LAW, ...ROOMS, ...LANES, ...FLEET]) {
    const options = {
      name: `surgegate_${name}`,
      help,
      labelNames: labels,
      registers: [admitter.context.metrics],
      collect: (): void => {
        metric.reset();
        const series = read(status(), admitter.fleet.totals);
        for (const [seriesLabels, value] of series) {
          if (value === null || value === undefined) metric.remove(seriesLabels);
          else metric.inc(seriesLabels, Number(value));
        }
      },
    };
    const metric = name.endsWith("_total") ? new Counter(options) : new Gauge(options);
  }
}
