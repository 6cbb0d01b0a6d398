// Turns one second's status into an interval. Rooms and campaigns report running totals, so what
// happened while the admitter was down, or could not reach them, is counted when it next hears.
import type { Config } from "../../contracts/config/config.ts";
import type { AdmitterStatus, RoomStatus } from "../../contracts/messages/admitter.ts";
import type { LaneReport, RoomReport } from "../../contracts/messages/room.ts";
import { CAMPAIGN_STATES, campaignState } from "../../contracts/wording/campaigns.ts";
import type { Admitter } from "../admitter.ts";
import { statusOf } from "../status/status.ts";
import {
  addCounts,
  type CampaignInterval,
  type Interval,
  type LineInterval,
  type RoomInterval,
  UNREACHABLE,
} from "./interval.ts";
import { rateInForce } from "./points.ts";

export interface Sample {
  status: AdmitterStatus;
  config: Pick<Config, "rooms" | "targets">;
  /** The P99 of the last second. */
  p99Ms: number | null;
  /** The latest report of each room that is answering, and when it came. */
  reports: Map<string, { report: RoomReport; atMs: number }>;
}

export function sampleOf(admitter: Admitter): Sample {
  const reports: Sample["reports"] = new Map();
  for (const { name, client } of admitter.rooms.all()) {
    if (client.lastResponse && client.problem === null) reports.set(name, client.lastResponse);
  }
  const { config } = admitter.context.loaded();
  const p99Ms = admitter.recentLatency.lastSecondP99Ms();
  return { status: statusOf(admitter), config, p99Ms, reports };
}

/** The running totals as last seen. They are stored with the intervals. */
export interface Baselines {
  rooms: Record<string, Pick<RoomReport, "totals" | "lanes"> & { atMs: number }>;
  campaigns: Record<string, { granted: number; atMs: number }>;
}

/** If any counter fell, its owner has started again from zero. */
function increase<Counts extends Record<string, number>>(
  before: Record<string, number>,
  now: Counts,
): Counts {
  const hasRestarted = Object.entries(before).some(([name, count]) => (now[name] ?? 0) < count);
  if (hasRestarted) return now;
  const increases = Object.entries(now).map(([name, count]) => [name, count - (before[name] ?? 0)]);
  return Object.fromEntries(increases) as Counts;
}

function laneInterval(before: LaneReport | undefined, now: LaneReport): LineInterval {
  const countsOf = ({ joined, admitted, lapsed }: LaneReport): LineInterval["counts"] => ({
    joined,
    admitted,
    lapsed,
  });
  const waits = Object.entries(increase(before?.waitCounts ?? {}, now.waitCounts ?? {}));
  return {
    counts: increase(before === undefined ? {} : countsOf(before), countsOf(now)),
    peakWaiting: now.waiting,
    waits: Object.fromEntries(waits.filter(([, count]) => count > 0)),
  };
}

function causeOf(room: RoomStatus, { status, config }: Sample): string {
  if (room.problem !== null) return UNREACHABLE;
  if (room.heldBy !== null) return room.heldBy;
  if (room.override !== null) return "override";
  const bounds = config.rooms[room.name]?.admitPerSecond;
  return bounds?.min === bounds?.max ? "fixed" : status.decision.cause;
}

function roomInterval(
  room: RoomStatus,
  sample: Sample,
  baselines: Baselines,
  seconds: number,
): RoomInterval {
  const reason = room.problem ?? room.reason;
  const causes = {
    [causeOf(room, sample)]: { seconds, allowed: rateInForce(room) * seconds, reason },
  };
  const answer = sample.reports.get(room.name);
  if (answer === undefined) {
    const counts = { joined: 0, admitted: 0, lapsed: 0, walkedIn: 0, bypassed: 0 };
    return { seconds: 0, counts, peakWaiting: 0, waits: {}, causes, lanes: {} };
  }

  const now = { totals: answer.report.totals, lanes: answer.report.lanes, atMs: answer.atMs };
  // A room's totals go back to its creation, so those in its first report belong to no known time.
  const before = baselines.rooms[room.name] ?? now;
  baselines.rooms[room.name] = now;
  const lanes = Object.entries(now.lanes ?? {}).map(([name, lane]) => {
    const laneBefore = before.lanes === undefined ? lane : before.lanes[name];
    return [name, laneInterval(laneBefore, lane)] as const;
  });
  return {
    seconds: Math.max(0, now.atMs - before.atMs) / 1000,
    counts: increase(before.totals, now.totals),
    peakWaiting: answer.report.waiting,
    waits: lanes.map(([, lane]) => lane.waits).reduce(addCounts, {}),
    causes,
    lanes: Object.fromEntries(lanes),
  };
}

function campaignIntervals(status: AdmitterStatus, baselines: Baselines): Interval["campaigns"] {
  const intervals: Record<string, CampaignInterval> = {};
  for (const { name, latest, lastSeenAt, problem } of status.campaigns) {
    if (latest === null || lastSeenAt === null || problem !== null) continue;
    const { currency, budget, granted, remaining, stranded } = latest;
    const now = { granted, atMs: Date.parse(lastSeenAt) };
    const before = baselines.campaigns[name] ?? now;
    baselines.campaigns[name] = now;
    const state = CAMPAIGN_STATES[campaignState(latest)];
    intervals[name] = {
      seconds: Math.max(0, now.atMs - before.atMs) / 1000,
      spent: granted - before.granted,
      last: { currency, budget, remaining, stranded, state },
    };
  }
  return intervals;
}

/** Returns the interval of the `seconds` up to the sample, and moves `baselines` on to it. */
export function intervalOf(sample: Sample, baselines: Baselines, seconds: number): Interval {
  const { status, p99Ms } = sample;
  const { core, checkout, browse, shed } = status.traffic;
  const { targetMs, health } = status.latency;
  const toMs = Date.parse(status.now);
  const reported = health === "noReports" ? 0 : seconds;
  const measured = p99Ms === null ? 0 : seconds;
  const withTarget = sample.config.targets.latencyP99Ms === null ? 0 : measured;
  const rooms = status.rooms.map(
    (room) => [room.name, roomInterval(room, sample, baselines, seconds)] as const,
  );
  return {
    fromMs: Math.round(toMs - seconds * 1000),
    toMs,
    seconds,
    traffic: {
      seconds: reported,
      forwarded: (core + checkout + browse) * reported,
      shed: shed * reported,
    },
    latency: {
      seconds: measured,
      secondsWithTarget: withTarget,
      secondsOverTarget: (p99Ms ?? 0) > targetMs ? withTarget : 0,
      p99SumMs: (p99Ms ?? 0) * measured,
      targetSumMs: targetMs * withTarget,
    },
    worstP99Ms: p99Ms ?? 0,
    rooms: Object.fromEntries(rooms),
    campaigns: campaignIntervals(status, baselines),
  };
}
