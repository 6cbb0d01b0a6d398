// What the history stores about a stretch of time. Every field is a sum, a maximum or a last value,
// so that intervals can be merged into longer ones without changing any total.
import type { WaitCounts } from "../../contracts/messages/wait-counts.ts";

export interface LineInterval {
  counts: { joined: number; admitted: number; lapsed: number };
  peakWaiting: number;
  waits: WaitCounts;
}

/** The cause while a room does not answer. The rate that it then uses is not known. */
export const UNREACHABLE = "unreachable";

export interface CauseInterval {
  seconds: number;
  /** The rate times the seconds. */
  allowed: number;
  reason: string;
}

export interface RoomInterval extends LineInterval {
  counts: LineInterval["counts"] & { walkedIn: number; bypassed: number };
  /** The time that the counts cover. After an outage it reaches back before the interval. */
  seconds: number;
  causes: Record<string, CauseInterval>;
  lanes: Record<string, LineInterval>;
}

export interface CampaignInterval {
  seconds: number;
  spent: number;
  last: { currency: string; budget: number; remaining: number; stranded: number; state: string };
}

export interface Interval {
  fromMs: number;
  toMs: number;
  /** How much of the time the admitter was running. */
  seconds: number;
  traffic: { seconds: number; forwarded: number; shed: number };
  /** The sums are of each second's P99 and target. */
  latency: {
    seconds: number;
    secondsWithTarget: number;
    secondsOverTarget: number;
    p99SumMs: number;
    targetSumMs: number;
  };
  worstP99Ms: number;
  rooms: Record<string, RoomInterval>;
  campaigns: Record<string, CampaignInterval>;
}

function mergeByName<Value>(
  earlier: Record<string, Value>,
  later: Record<string, Value>,
  merge: (earlier: Value, later: Value) => Value,
): Record<string, Value> {
  const merged = { ...earlier };
  for (const [name, value] of Object.entries(later)) {
    const before = Object.hasOwn(earlier, name) ? earlier[name] : undefined;
    merged[name] = before === undefined ? value : merge(before, value);
  }
  return merged;
}

export function addCounts<Counts extends Record<string, number>>(a: Counts, b: Counts): Counts {
  return mergeByName<number>(a, b, (first, second) => first + second) as Counts;
}

function mergeLines<Line extends LineInterval>(a: Line, b: Line): Line {
  return {
    ...b,
    counts: addCounts(a.counts, b.counts),
    peakWaiting: Math.max(a.peakWaiting, b.peakWaiting),
    waits: addCounts(a.waits, b.waits),
  };
}

function mergeCauses(a: CauseInterval, b: CauseInterval): CauseInterval {
  return { seconds: a.seconds + b.seconds, allowed: a.allowed + b.allowed, reason: b.reason };
}

function mergeRooms(a: RoomInterval, b: RoomInterval): RoomInterval {
  return {
    ...mergeLines(a, b),
    seconds: a.seconds + b.seconds,
    causes: mergeByName(a.causes, b.causes, mergeCauses),
    lanes: mergeByName(a.lanes, b.lanes, mergeLines),
  };
}

function mergeCampaigns(a: CampaignInterval, b: CampaignInterval): CampaignInterval {
  return { seconds: a.seconds + b.seconds, spent: a.spent + b.spent, last: b.last };
}

export function mergeIntervals(earlier: Interval | undefined, later: Interval): Interval {
  if (earlier === undefined) return later;
  return {
    fromMs: Math.min(earlier.fromMs, later.fromMs),
    toMs: Math.max(earlier.toMs, later.toMs),
    seconds: earlier.seconds + later.seconds,
    traffic: addCounts(earlier.traffic, later.traffic),
    latency: addCounts(earlier.latency, later.latency),
    worstP99Ms: Math.max(earlier.worstP99Ms, later.worstP99Ms),
    rooms: mergeByName(earlier.rooms, later.rooms, mergeRooms),
    campaigns: mergeByName(earlier.campaigns, later.campaigns, mergeCampaigns),
  };
}

/** Merges an interval into the one for its step of the clock. The key is the start of that step. */
export function addToStep(steps: Map<number, Interval>, interval: Interval, stepMs: number): void {
  const startMs = Math.floor(interval.fromMs / stepMs) * stepMs;
  steps.set(startMs, mergeIntervals(steps.get(startMs), interval));
}
