// Works out where a moment falls in a room's schedule.
import type { Repeat, Schedule } from "../../contracts/config/schedule.ts";
import { wallClock } from "../../contracts/config/wall-clock.ts";
import type { RoomRules } from "../settings.ts";

const DAY_MS = 86_400_000;

/** One opening and its end. */
interface Occurrence {
  opensAtMs: number;
  endsAtMs: number;
  /** When the occurrence before it ended. */
  previousEndMs: number;
}

export interface ScheduleState {
  /** The opening that the room is counting down to, if it is. */
  opensAtMs: number | undefined;
  /** The end of the current or the next occurrence, or of the only one. */
  endsAtMs: number | undefined;
}

/** How far the zone's clocks are ahead of UTC at this instant. */
function offsetMs(atMs: number, timeZone: string): number {
  return Date.parse(`${wallClock(atMs, timeZone)}Z`) - Math.floor(atMs / 1000) * 1000;
}

/**
 * The same local time, `count` repeats later. A time that the clocks skip moves forward by the
 * length of the gap, and a time that occurs twice is the first.
 */
function repeated(atMs: number, count: number, { everyDays, timeZone }: Repeat): number {
  if (count === 0) return atMs;
  const localMs = atMs + offsetMs(atMs, timeZone) + count * everyDays * DAY_MS;
  const byOldOffset = localMs - offsetMs(localMs - DAY_MS, timeZone);
  const byNewOffset = localMs - offsetMs(localMs + DAY_MS, timeZone);
  const showsLocalTime = (ms: number): boolean => ms + offsetMs(ms, timeZone) === localMs;
  return [byOldOffset, byNewOffset].find(showsLocalTime) ?? byOldOffset;
}

/** The room asks on every call, and time zone arithmetic is slow, so the last answer is kept. */
const lastFound = new WeakMap<Schedule, Occurrence>();

/** The first occurrence that has not ended, or the only one. */
function occurrenceAt(nowMs: number, schedule: Schedule): Occurrence {
  const { opensAtMs = -Infinity, endsAtMs = Infinity, repeat } = schedule;
  if (repeat === undefined) return { opensAtMs, endsAtMs, previousEndMs: -Infinity };
  const last = lastFound.get(schedule);
  if (last !== undefined && last.previousEndMs <= nowMs && nowMs < last.endsAtMs) return last;

  // An opening that the clocks skip can move past its end. That occurrence then keeps its length.
  const endOf = (count: number): number => {
    const opening = repeated(opensAtMs, count, repeat);
    const end = repeated(endsAtMs, count, repeat);
    return end > opening ? end : opening + (endsAtMs - opensAtMs);
  };
  // The search starts early, because the clocks may have changed since the first occurrence.
  let count = Math.max(0, Math.floor((nowMs - endsAtMs) / (repeat.everyDays * DAY_MS)) - 1);
  while (endOf(count) <= nowMs) count += 1;
  const found = {
    opensAtMs: repeated(opensAtMs, count, repeat),
    endsAtMs: endOf(count),
    previousEndMs: count === 0 ? -Infinity : endOf(count - 1),
  };
  lastFound.set(schedule, found);
  return found;
}

/**
 * A room always counts down to its first opening. Before a later one, a room that closed counts
 * down from its last end, and a room that stayed open only for `schedule.countdown`.
 */
export function scheduleAt(
  nowMs: number,
  { schedule, afterEnd }: Pick<RoomRules, "schedule" | "afterEnd">,
): ScheduleState {
  const { opensAtMs, endsAtMs, previousEndMs } = occurrenceAt(nowMs, schedule);
  const stayedOpen = afterEnd === "open" && previousEndMs > -Infinity;
  const countdownMs = stayedOpen ? (schedule.repeat?.countdownMs ?? 0) : Infinity;
  const isCountingDown = nowMs < opensAtMs && opensAtMs - nowMs <= countdownMs;
  return {
    opensAtMs: isCountingDown ? opensAtMs : undefined,
    endsAtMs: endsAtMs === Infinity ? undefined : endsAtMs,
  };
}
