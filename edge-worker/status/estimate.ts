// Estimates a wait in three steps: how many of those ahead will turn out to be there, how many calls
// go to other lanes meanwhile, and how long that many calls take while people keep leaving.
import { OVERFLOW_LANE } from "../../contracts/messages/lanes.ts";
import { MAX_SPEED_UP } from "../room/cursor.ts";
import type { LaneSnapshot, Snapshot, Spread, Ticket } from "../room/messages.ts";
import { mainPlaceBefore } from "../room/overflow-order.ts";
import { presentBetween } from "../room/presence-profile.ts";
import { AGING_EVERY_MS, AGINGS_TO_ABSENCE } from "../room/presence.ts";
import { laneOf, positionAt } from "./lane-position.ts";
import { secondsForCalls } from "./time-for-calls.ts";

/** The rate may change, so each end of the range is moved out by this factor. */
const MARGIN = 1.4;
/** A called visitor needs up to this long to hear of it and to come in. */
const SECONDS_TO_ENTER = 3;
/** Until the room has measured how many stay, the low end allows for nine in ten to leave. */
const UNMEASURED: Spread = { least: 0.1, likely: 1, most: 1 };
/** Someone who leaves now counts as present for at least this long. */
const SECONDS_TO_ABSENCE = ((AGINGS_TO_ABSENCE - 1) * AGING_EVERY_MS) / 1000;

type Case = keyof Spread;

export interface Estimate {
  seconds: number;
  rangeSeconds: [number, number];
}

/** How many calls the lane needs to reach this place, if none of those who are there leaves. */
function callsInLane(lane: LaneSnapshot, place: number, snapshot: Snapshot, which: Case): number {
  const position = positionAt(lane, place);
  const { outlook } = lane;
  if (outlook === undefined) return position;
  const { profile, confirmedThrough, newcomersWhoStay = UNMEASURED } = outlook;
  if (which === "least" && outlook.stayPerSecond === undefined) return position * UNMEASURED.least;
  const newAfter = Math.max(lane.called, confirmedThrough);
  const newPlaces = Math.max(0, place - 1 - newAfter);
  // The speed of calls already allows for no-shows, who must not be taken off twice.
  const callsPerAdmission = Math.max(1, snapshot.placesPerSecond / snapshot.admitPerSecond);
  const staying = newPlaces * newcomersWhoStay[which] * callsPerAdmission;
  return position - Math.max(0, presentBetween(profile, newAfter, place - 1) - staying);
}

/** Each other lane takes calls in proportion to its share, for as long as it has people. */
function callsInOtherLanes(
  own: LaneSnapshot,
  ownCalls: number,
  snapshot: Snapshot,
  joiningSeconds: number,
): number {
  let calls = 0;
  for (const lane of [snapshot, ...(snapshot.lanes ?? [])]) {
    if (lane === own || lane.outlook === undefined || own.outlook === undefined) continue;
    const { present, joinsPerSecond, share } = lane.outlook;
    const demand = present + joinsPerSecond * joiningSeconds;
    if (demand > 0 && share > 0) calls += Math.min(demand, (ownCalls * share) / own.outlook.share);
  }
  return calls;
}

function secondsIn(which: Case, ticket: Ticket, place: number, snapshot: Snapshot): number {
  const lane = laneOf(snapshot, ticket);
  const ownCalls = callsInLane(lane, place, snapshot, which);
  let otherCalls = 0;
  if (snapshot.lanes?.length) {
    // The low end assumes that nobody else joins. Otherwise people join for as long as the wait
    // lasts, and the longest that it can last is taken as a first guess.
    const longest =
      which === "least" ? 0 : ownCalls / (lane.outlook?.share || 1) / snapshot.placesPerSecond;
    const guess = ownCalls + callsInOtherLanes(lane, ownCalls, snapshot, longest);
    otherCalls = callsInOtherLanes(
      lane,
      ownCalls,
      snapshot,
      Math.min(longest, guess / snapshot.placesPerSecond),
    );
  }
  if (ticket.lane === OVERFLOW_LANE) {
    const behind = mainPlaceBefore(snapshot.overflowGroups ?? [], place) ?? 0;
    if (behind > snapshot.called)
      otherCalls = Math.max(otherCalls, callsInLane(snapshot, behind, snapshot, which));
  }

  const seconds = secondsForCalls(ownCalls + otherCalls, snapshot);
  // If a share λ of those ahead leave each second, a wait of t shrinks to ln(1 + λt) / λ.
  const leavingPerSecond = -Math.log(Math.max(0.5, lane.outlook?.stayPerSecond?.[which] ?? 1));
  const shortened =
    leavingPerSecond > 0 ? Math.log1p(leavingPerSecond * seconds) / leavingPerSecond : seconds;

  // People who leave shorten a wait only once they are found absent, or as no-shows.
  const position = positionAt(lane, place);
  const fastest =
    position / Math.max(snapshot.placesPerSecond, snapshot.admitPerSecond * MAX_SPEED_UP);
  const whileHeld = Math.min(
    snapshot.secondsUntilSkipping ?? 0,
    (place - lane.called - position) / snapshot.placesPerSecond,
  );
  return (
    whileHeld + Math.max(shortened, Math.min(fastest, SECONDS_TO_ABSENCE, seconds * MAX_SPEED_UP))
  );
}

/** The expected wait of a ticket at this place, or `undefined` while the line stands still. */
export function estimateWait(
  ticket: Ticket,
  place: number,
  snapshot: Snapshot,
): Estimate | undefined {
  if (snapshot.placesPerSecond === 0) return undefined;
  const seconds = secondsIn("likely", ticket, place, snapshot);
  const least = Math.min(seconds, secondsIn("least", ticket, place, snapshot));
  const most = Math.max(seconds, secondsIn("most", ticket, place, snapshot));
  return {
    seconds: Math.ceil(seconds),
    rangeSeconds: [Math.floor(least / MARGIN), Math.ceil(most * MARGIN + SECONDS_TO_ENTER)],
  };
}
