// A lane's cursor is its last place that has been called. Together, a room's cursors call present
// visitors at the admission rate. Someone who has only just left still counts as present, so each
// no-show adds one extra call, and a no-show who then turns up removes one.
import type { RoomState } from "./state.ts";

/** With extra calls for no-shows, calls are made at up to this many times the rate. */
export const MAX_SPEED_UP = 3;
/** Extra calls that could not be made within this time are dropped. */
const MAX_BACKLOG_SECONDS = 5;
const SPEED_MEMORY_SECONDS = 30;
/** The speed estimate starts from this many calls at the plain rate, to steady a short history. */
const SPEED_PRIOR = 5;

const clamp = (value: number, min: number, max: number): number =>
  Math.min(max, Math.max(min, value));

/** Makes the calls that are due after `seconds`. `call` returns how many of them it could make. */
export function makeDueCalls(
  state: RoomState,
  admitPerSecond: number,
  seconds: number,
  call: (due: number) => number,
): void {
  const offered = admitPerSecond * seconds;
  const maxBacklog = Math.max(1, admitPerSecond) * (MAX_SPEED_UP - 1) * MAX_BACKLOG_SECONDS;
  const extraNow = clamp(state.extraCalls, -offered, offered * (MAX_SPEED_UP - 1));
  const credit = state.credit + offered + extraNow;
  const calls = call(Math.max(0, Math.floor(credit)));

  state.credit = Math.min(1, credit - calls);
  state.extraCalls = clamp(state.extraCalls - extraNow, -maxBacklog, maxBacklog);

  const kept = Math.exp(-seconds / SPEED_MEMORY_SECONDS);
  state.recent.called = state.recent.called * kept + calls;
  state.recent.offered = state.recent.offered * kept + offered;
}

/** Stops making up for the no-shows so far, and expects none from now on. */
export function forgetNoShows(state: RoomState): void {
  state.extraCalls = Math.min(0, state.extraCalls);
  state.recent.called = Math.min(state.recent.called, state.recent.offered);
}

/**
 * How many present visitors a second the room is expected to call. A rate under the recent mean is treated
 * as a short dip. Otherwise one slow second would give visitors long poll intervals, and they would
 * not notice in time that they had been called.
 */
export function expectedSpeed({ recent }: RoomState, admitPerSecond: number): number {
  if (admitPerSecond === 0) return 0;
  const usualRate = Math.max(admitPerSecond, recent.offered / SPEED_MEMORY_SECONDS);
  const placesPerAdmission = (recent.called + SPEED_PRIOR) / (recent.offered + SPEED_PRIOR);
  return usualRate * placesPerAdmission;
}
