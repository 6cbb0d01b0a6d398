// The cursor is the last place that has been called, and it advances at the admission rate. Each
// no-show adds one extra call, and a no-show who then turns up removes one. So admissions keep to
// the rate, whatever share of the line has left.
import type { RoomState } from "./state.ts";

/** With extra calls for no-shows, the cursor runs at most this many times the rate. */
const MAX_SPEED_UP = 3;
/** Extra calls that could not be made within this time are dropped. */
const MAX_BACKLOG_SECONDS = 5;
const SPEED_MEMORY_SECONDS = 30;
/** The speed estimate starts from this many calls at the plain rate, to steady a short history. */
const SPEED_PRIOR = 5;

const clamp = (value: number, min: number, max: number): number =>
  Math.min(max, Math.max(min, value));

/** Advances the cursor by the calls that are due after `seconds`, but by at most `maxCalls`. */
export function advanceCursor(
  state: RoomState,
  admitPerSecond: number,
  seconds: number,
  maxCalls: number,
): void {
  const offered = admitPerSecond * seconds;
  const maxBacklog = Math.max(1, admitPerSecond) * (MAX_SPEED_UP - 1) * MAX_BACKLOG_SECONDS;
  const extraNow = clamp(state.extraCalls, -offered, offered * (MAX_SPEED_UP - 1));
  const credit = state.credit + offered + extraNow;
  const calls = clamp(Math.floor(credit), 0, Math.min(maxCalls, state.issued - state.called));

  state.called += calls;
  state.expected += calls;
  state.credit = Math.min(1, credit - calls);
  const backlog = clamp(state.extraCalls - extraNow, -maxBacklog, maxBacklog);
  state.extraCalls = state.called === state.issued ? 0 : backlog;

  const kept = Math.exp(-seconds / SPEED_MEMORY_SECONDS);
  state.recent.called = state.recent.called * kept + calls;
  state.recent.offered = state.recent.offered * kept + offered;
}

/**
 * The places a second that the cursor is expected to move. A rate under the recent mean is treated
 * as a short dip. Otherwise one slow second would give visitors long poll intervals, and they would
 * not notice in time that they had been called.
 */
export function expectedSpeed({ recent }: RoomState, admitPerSecond: number): number {
  if (admitPerSecond === 0) return 0;
  const usualRate = Math.max(admitPerSecond, recent.offered / SPEED_MEMORY_SECONDS);
  const placesPerAdmission = (recent.called + SPEED_PRIOR) / (recent.offered + SPEED_PRIOR);
  return usualRate * placesPerAdmission;
}
