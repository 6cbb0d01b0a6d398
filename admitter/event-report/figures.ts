// Works out the report's means, rates and percentiles from the sums of an interval.
import type { Figures, LaneFigures, RoomFigures } from "../../contracts/messages/event-report.ts";
import { waitPercentile } from "../../contracts/messages/wait-counts.ts";
import {
  type Interval,
  type LineInterval,
  type RoomInterval,
  UNREACHABLE,
} from "../history/interval.ts";
import { rounded, roundedOrNull, sumOf } from "../numbers.ts";

function perSecond(total: number, seconds: number): number | null {
  return seconds > 0 ? rounded(total / seconds) : null;
}

function mapValues<From, To>(
  byName: Record<string, From>,
  convert: (value: From) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(byName).map(([name, value]) => [name, convert(value)]));
}

function lineFigures({ counts, peakWaiting, waits }: LineInterval): LaneFigures {
  const [p50, p90, p99] = [0.5, 0.9, 0.99].map((share) =>
    roundedOrNull(waitPercentile(waits, share)),
  );
  return {
    joined: counts.joined,
    admitted: counts.admitted,
    abandoned: counts.lapsed,
    peakWaiting,
    waitSeconds: p50 && p90 && p99 ? { p50, p90, p99 } : null,
  };
}

function roomFigures(room: RoomInterval): RoomFigures {
  const { joined, admitted, walkedIn, bypassed } = room.counts;
  const causes = Object.entries(room.causes).toSorted(([, a], [, b]) => b.seconds - a.seconds);
  const withRate = causes.filter(([cause]) => cause !== UNREACHABLE);
  return {
    ...lineFigures(room),
    walkedIn,
    bypassed,
    arrivalsPerSecond: perSecond(joined + walkedIn, room.seconds),
    admittedPerSecond: perSecond(admitted + walkedIn, room.seconds),
    admitPerSecond: perSecond(
      sumOf(withRate, ([, { allowed }]) => allowed),
      sumOf(withRate, ([, { seconds }]) => seconds),
    ),
    causes: causes.map(([cause, { seconds, allowed, reason }]) => ({
      cause,
      seconds: rounded(seconds),
      admitPerSecond: cause === UNREACHABLE ? null : perSecond(allowed, seconds),
      reason,
    })),
    lanes: mapValues(room.lanes, lineFigures),
  };
}

export function figuresOf(interval: Interval): Figures {
  const { traffic, latency } = interval;
  return {
    atMs: interval.fromMs,
    untilMs: interval.toMs,
    rooms: mapValues(interval.rooms, roomFigures),
    backend: {
      forwarded: Math.round(traffic.forwarded),
      shed: Math.round(traffic.shed),
      forwardedPerSecond: perSecond(traffic.forwarded, traffic.seconds),
      shedPerSecond: perSecond(traffic.shed, traffic.seconds),
      meanP99Ms: perSecond(latency.p99SumMs, latency.seconds),
      worstP99Ms: latency.seconds > 0 ? rounded(interval.worstP99Ms) : null,
      targetMs: perSecond(latency.targetSumMs, latency.secondsWithTarget),
      secondsWithTarget: Math.round(latency.secondsWithTarget),
      secondsOverTarget: Math.round(latency.secondsOverTarget),
    },
    campaigns: mapValues(interval.campaigns, ({ spent, seconds, last }) => ({
      ...last,
      spent,
      spentPerSecond: perSecond(spent, seconds) ?? 0,
    })),
  };
}
