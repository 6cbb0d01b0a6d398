// Decides whether the wall clock can be trusted, by comparing it with every other clock at hand.

/** Clocks that differ by less than this agree. A hold is days long, so minutes do no harm. */
const TOLERANCE_MS = 5 * 60_000;
/** Across a reboot, a longer gap may be a wrong clock as well as real downtime. */
const MAX_DOWNTIME_MS = 7 * 86_400_000;

export interface ClockReading {
  wallMs: number;
  /** The time since the machine booted. Setting the wall clock does not change it. */
  uptimeMs: number;
  /** Differs after a reboot and between machines, and then two uptimes cannot be compared. */
  bootId: string;
}

export interface Clocks {
  now: ClockReading;
  /** The last reading at which the clocks agreed, from this process or an earlier one. */
  last: ClockReading | undefined;
  processAgeMs: number;
  /** The times that Redis and the database gave, by name. One that did not answer is left out. */
  stores: Record<string, number>;
}

export interface ClockVerdict {
  /** The wall clock's time if it is trusted, and otherwise the best estimate. */
  timeMs: number;
  problem?: string;
}

export const agree = (oneMs: number, otherMs: number): boolean =>
  Math.abs(oneMs - otherMs) <= TOLERANCE_MS;

const shown = (atMs: number): string => new Date(atMs).toISOString();

export function compareClocks({ now, last, processAgeMs, stores }: Clocks): ClockVerdict {
  const differs = (timeMs: number, other: string, otherMs: number): ClockVerdict => ({
    timeMs,
    problem: `this machine's clock says ${shown(now.wallMs)}, but ${other} ${shown(otherMs)}`,
  });
  const [store, storeMs = 0] =
    Object.entries(stores).find(([, atMs]) => !agree(atMs, now.wallMs)) ?? [];

  if (last?.bootId === now.bootId && last.uptimeMs <= now.uptimeMs) {
    const expectedMs = last.wallMs + now.uptimeMs - last.uptimeMs;
    if (!agree(expectedMs, now.wallMs)) {
      return differs(expectedMs, "by the machine's uptime it is", expectedMs);
    }
    return store === undefined
      ? { timeMs: now.wallMs }
      : differs(expectedMs, `${store} says`, storeMs);
  }

  // After a reboot the uptime cannot tell how much time has passed since `last`. A time is
  // plausible if it is not earlier, and not later than the longest downtime that we accept.
  const isPlausible = (atMs: number): boolean =>
    last === undefined ||
    (atMs >= last.wallMs - TOLERANCE_MS && atMs <= last.wallMs + processAgeMs + MAX_DOWNTIME_MS);
  // A store's clock comes first, because every replica of a service shares it.
  const estimateMs =
    [...Object.values(stores), now.wallMs].find(isPlausible) ?? (last?.wallMs ?? 0) + processAgeMs;
  if (last !== undefined && !isPlausible(now.wallMs)) {
    return differs(estimateMs, "the service last ran at", last.wallMs);
  }
  return store === undefined
    ? { timeMs: now.wallMs }
    : differs(estimateMs, `${store} says`, storeMs);
}
