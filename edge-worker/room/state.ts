import type { RoomRate, RoomReport } from "../../contracts/messages/room.ts";
import type { Shuffle } from "./messages.ts";

/**
 * The room's counters. Nothing is kept for a visitor until they are called.
 * Always: voidThrough ≤ lapsedThrough ≤ judged ≤ called ≤ issued.
 */
export interface RoomState {
  line: string;
  issued: number;
  called: number;
  /** Places up to here have had time to show up, and the absent ones are being made up for. */
  judged: number;
  lapsedThrough: number;
  voidThrough: number;
  /** Called after `judged`, and not yet seen. */
  expected: number;
  /** Time as claim windows count it: it stands still through pauses and downtime. */
  claimClockMs: number;
  /** The part of a call that the rate has earned so far. */
  credit: number;
  /** Extra calls due for no-shows. Negative when absentees have come back. */
  owed: number;
  /** Recent calls, and what the rate alone would have called. Both decay. */
  recent: { called: number; offered: number };
  /** The admission bucket. */
  bucket: { tokens: number; atMs: number };
  totals: { admitted: number; lapsed: number; walkedIn: number; shadowQueued: number };
  /** Passes that the Worker gave out by `bypass`. Absent until the first. */
  bypassed?: number;
  activePasses: number;
  endedPasses: number;
  /** The last number before the early comers, while an opening is still to come. */
  earlyAfter: number | null;
  shuffles: Shuffle[];
  /** The scheduled end as last seen, since a deploy may replace it before the room next wakes. */
  endsAtMs?: number;
  paused: boolean;
  notice: string | null;
  campaignClosed: boolean;
  /** The admitter's last word, and the `deployedDefaults` that it replaced. */
  told: (RoomRate & { atMs: number; replaced: string }) | null;
  waitSeconds: RoomReport["waitSeconds"];
}

export function newRoomState(line: string): RoomState {
  return {
    line,
    issued: 0,
    called: 0,
    judged: 0,
    lapsedThrough: 0,
    voidThrough: 0,
    expected: 0,
    claimClockMs: 0,
    credit: 0,
    owed: 0,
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
    told: null,
    waitSeconds: null,
  };
}

export function waitingIn({ issued, totals }: RoomState): number {
  return issued - totals.admitted - totals.lapsed;
}
