import type { RoomRate, RoomReport } from "../../contracts/messages/room.ts";
import type { Shuffle } from "./messages.ts";

/**
 * The room's counters. Nothing is stored for a visitor until they are called. It always holds that
 * voidThrough ≤ lapsedThrough ≤ noShowsCountedThrough ≤ called ≤ issued.
 */
export interface RoomState {
  line: string;
  issued: number;
  called: number;
  /** Visitors up to this place have had time to show up, and those who did not are no-shows. */
  noShowsCountedThrough: number;
  lapsedThrough: number;
  voidThrough: number;
  /** How many visitors have been called recently, and have neither arrived nor become no-shows. */
  expected: number;
  /** The clock that claim windows run on. It stands still through pauses and downtime. */
  claimClockMs: number;
  /** The fraction of the next call that has accrued at the rate. */
  credit: number;
  /** Extra calls that are due for no-shows. It is negative when no-shows have come back. */
  extraCalls: number;
  /** Recent calls, and what the rate alone would have called. Both decay. */
  recent: { called: number; offered: number };
  /** The token bucket that limits admissions. */
  bucket: { tokens: number; atMs: number };
  totals: { admitted: number; lapsed: number; walkedIn: number; shadowQueued: number };
  /** Passes that the Worker gave out by `bypass`. Absent until the first. */
  bypassed?: number;
  activePasses: number;
  endedPasses: number;
  /** Before a scheduled opening, tickets above this number will be shuffled. Otherwise null. */
  earlyAfter: number | null;
  shuffles: Shuffle[];
  /** When the room was last due to close. The schedule may have moved on before it next wakes. */
  endsAtMs?: number;
  paused: boolean;
  /** Present from an operator's end until they resume. The room is also paused for that time. */
  ending?: { message: string | null };
  notice: string | null;
  campaignClosed: boolean;
  /** The admitter's latest rate and mode, with the `deployedDefaults` that they replaced. */
  admitterRate: (RoomRate & { atMs: number; replaced: string }) | null;
  waitSeconds: RoomReport["waitSeconds"];
}

export function newRoomState(line: string): RoomState {
  return {
    line,
    issued: 0,
    called: 0,
    noShowsCountedThrough: 0,
    lapsedThrough: 0,
    voidThrough: 0,
    expected: 0,
    claimClockMs: 0,
    credit: 0,
    extraCalls: 0,
    recent: { called: 0, offered: 0 },
    bucket: { tokens: 0, atMs: 0 },
    totals: { admitted: 0, lapsed: 0, walkedIn: 0, shadowQueued: 0 },
    activePasses: 0,
    endedPasses: 0,
    earlyAfter: null,
    shuffles: [],
    paused: false,
    notice: null,
    campaignClosed: false,
    admitterRate: null,
    waitSeconds: null,
  };
}

export function waitingIn({ issued, totals }: RoomState): number {
  return issued - totals.admitted - totals.lapsed;
}
