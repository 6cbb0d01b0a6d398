import { MAIN_LANE } from "../../contracts/messages/lanes.ts";
import type { RoomRate, RoomReport } from "../../contracts/messages/room.ts";
import type { OverflowGroup, Shuffle } from "./messages.ts";

/**
 * One lane's counters. It always holds that
 * voidThrough ≤ lapsedThrough ≤ noShowsCountedThrough ≤ called ≤ issued.
 */
export interface LaneState {
  name: string;
  /** The share that the config last gave the lane. It is 0 for the main and overflow lanes. */
  share: number;
  issued: number;
  called: number;
  /** Visitors up to this place have had time to show up, and those who did not are no-shows. */
  noShowsCountedThrough: number;
  lapsedThrough: number;
  voidThrough: number;
  /** How many visitors have been called recently, and have neither arrived nor become no-shows. */
  expected: number;
  /** How many absent places the cursor has lately skipped on its way to each place. */
  skipped: { through: number; count: number }[];
  admitted: number;
  lapsed: number;
  /** Before a scheduled opening, tickets above this number will be shuffled. Otherwise null. */
  earlyAfter: number | null;
  shuffles: Shuffle[];
  waitSeconds: RoomReport["waitSeconds"];
}

/** What outlives a restart of one count of the addresses' shares. See address-share.ts. */
export interface ShareState {
  total: number;
  lowBuckets: { addressHash: number; fullAtTotal: number }[];
}

/** The room's counters. Nothing is stored for an uninvited visitor until they are called. */
export interface RoomState {
  line: string;
  /** The main lane comes first. A lane's index is part of the keys of its rows. */
  lanes: [LaneState, ...LaneState[]];
  overflowGroups: OverflowGroup[];
  /** The secret key of the address hashes in tickets. Absent until the first is needed. */
  addressKey?: number;
  /** Both are absent from a room that a release without address shares stored. */
  ticketShare?: ShareState;
  admissionShare?: ShareState;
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
  totals: { walkedIn: number; shadowQueued: number };
  /** Passes that the Worker gave out by `bypass`. Absent until the first. */
  bypassed?: number;
  activePasses: number;
  endedPasses: number;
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

export function newLaneState(name: string): LaneState {
  return {
    name,
    share: 0,
    issued: 0,
    called: 0,
    noShowsCountedThrough: 0,
    lapsedThrough: 0,
    voidThrough: 0,
    expected: 0,
    skipped: [],
    admitted: 0,
    lapsed: 0,
    earlyAfter: null,
    shuffles: [],
    waitSeconds: null,
  };
}

export function newRoomState(line: string): RoomState {
  return {
    line,
    lanes: [newLaneState(MAIN_LANE)],
    overflowGroups: [],
    claimClockMs: 0,
    credit: 0,
    extraCalls: 0,
    recent: { called: 0, offered: 0 },
    bucket: { tokens: 0, atMs: 0 },
    totals: { walkedIn: 0, shadowQueued: 0 },
    activePasses: 0,
    endedPasses: 0,
    paused: false,
    notice: null,
    campaignClosed: false,
    admitterRate: null,
    waitSeconds: null,
  };
}

export function waitingInLane({ issued, admitted, lapsed }: LaneState): number {
  return issued - admitted - lapsed;
}

export function waitingIn({ lanes }: RoomState): number {
  return lanes.reduce((sum, lane) => sum + waitingInLane(lane), 0);
}
