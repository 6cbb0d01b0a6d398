// The room's state as format 1 stores it. The main lane's counters are at the top level, and some
// fields have other names. A release that knew no lanes wrote none of the optional fields.
import { MAIN_LANE } from "../../contracts/messages/lanes.ts";
import type { LaneState, RoomState } from "./state.ts";

type MainLaneFields =
  "issued" | "called" | "lapsedThrough" | "voidThrough" | "expected" | "earlyAfter" | "shuffles";

export interface StoredState
  extends
    Omit<RoomState, "admitterRate" | "extraCalls" | "lanes" | "overflowGroups">,
    Pick<LaneState, MainLaneFields> {
  told: RoomState["admitterRate"];
  owed: RoomState["extraCalls"];
  judged: LaneState["noShowsCountedThrough"];
  totals: RoomState["totals"] & Pick<LaneState, "admitted" | "lapsed">;
  mainLane?: Pick<LaneState, "skipped" | "waitSeconds">;
  otherLanes?: LaneState[];
  overflowGroups?: RoomState["overflowGroups"];
}

export function toStored(state: RoomState): StoredState {
  const { admitterRate, extraCalls, lanes, totals, ...room } = state;
  const [main, ...otherLanes] = lanes;
  const { issued, called, lapsedThrough, voidThrough, expected, earlyAfter, shuffles } = main;
  return {
    ...room,
    issued,
    called,
    lapsedThrough,
    voidThrough,
    expected,
    earlyAfter,
    shuffles,
    told: admitterRate,
    owed: extraCalls,
    judged: main.noShowsCountedThrough,
    totals: { ...totals, admitted: main.admitted, lapsed: main.lapsed },
    mainLane: { skipped: main.skipped, waitSeconds: main.waitSeconds },
    otherLanes,
  };
}

export function fromStored(stored: StoredState): RoomState {
  const { issued, called, lapsedThrough, voidThrough, expected, earlyAfter, shuffles, ...rest } =
    stored;
  const { told, owed, judged, totals, mainLane, otherLanes = [], ...room } = rest;
  const { admitted, lapsed, ...roomTotals } = totals;
  const main: LaneState = {
    name: MAIN_LANE,
    share: 0,
    issued,
    called,
    noShowsCountedThrough: judged,
    lapsedThrough,
    voidThrough,
    expected,
    admitted,
    lapsed,
    earlyAfter,
    shuffles,
    ...(mainLane ?? { skipped: [], waitSeconds: room.waitSeconds }),
  };
  return {
    ...room,
    lanes: [main, ...otherLanes],
    overflowGroups: room.overflowGroups ?? [],
    admitterRate: told,
    extraCalls: owed,
    totals: roomTotals,
  };
}
