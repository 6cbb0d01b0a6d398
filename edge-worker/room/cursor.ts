// The cursor calls visitors at the rate. Each call that nobody answers is owed back and made again
// further down the line; an absentee who then turns up takes a call away. So admissions keep to
// the rate whatever share of the line has left.
import type { RoomState } from "./state.ts";

/** With its debts, the cursor runs at most this many times the rate. */
const MAX_SPEED_UP = 3;
/** Debts are forgotten beyond what this much time could repay. */
const MAX_DEBT_SECONDS = 5;
const SPEED_MEMORY_SECONDS = 30;
/** Calls' worth of belief that the cursor moves at the rate, against a short history. */
const SPEED_PRIOR = 5;

const within = (value: number, least: number, most: number): number =>
  Math.min(most, Math.max(least, value));

/** Moves the cursor on by what `seconds` have earned, but by no more than `room` places. */
export function advanceCursor(
  state: RoomState,
  admitPerSecond: number,
  seconds: number,
  room: number,
): void {
  const offered = admitPerSecond * seconds;
  const maxDebt = Math.max(1, admitPerSecond) * (MAX_SPEED_UP - 1) * MAX_DEBT_SECONDS;
  const repaid = within(state.owed, -offered, offered * (MAX_SPEED_UP - 1));
  const credit = state.credit + offered + repaid;
  const calls = within(Math.floor(credit), 0, Math.min(room, state.issued - state.called));

  state.called += calls;
  state.expected += calls;
  state.credit = Math.min(1, credit - calls);
  state.owed = state.called === state.issued ? 0 : within(state.owed - repaid, -maxDebt, maxDebt);

  const kept = Math.exp(-seconds / SPEED_MEMORY_SECONDS);
  state.recent.called = state.recent.called * kept + calls;
  state.recent.offered = state.recent.offered * kept + offered;
}

/**
 * The places a second that the cursor is expected to move. A rate under the recent mean is taken to
 * be a dip. Otherwise one slow second would send pollers away for long, and the line would stand
 * waiting for them.
 */
export function expectedSpeed({ recent }: RoomState, admitPerSecond: number): number {
  if (admitPerSecond === 0) return 0;
  const usualRate = Math.max(admitPerSecond, recent.offered / SPEED_MEMORY_SECONDS);
  const placesPerAdmission = (recent.called + SPEED_PRIOR) / (recent.offered + SPEED_PRIOR);
  return usualRate * placesPerAdmission;
}
