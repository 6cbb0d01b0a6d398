// What the console's live charts show of one second.
import type {
  AdmitterStatus,
  HistoryPoint,
  RoomStatus,
} from "../../contracts/messages/admitter.ts";
import { rounded, roundedOrNull } from "../numbers.ts";

/** Before its opening a room has a rate ready, but admits nobody. */
export function rateInForce({ heldBy, admitPerSecond }: RoomStatus): number {
  return heldBy === "early" ? 0 : admitPerSecond;
}

export function pointOf(status: AdmitterStatus, p99Ms: number | null): HistoryPoint {
  const { core, checkout, browse, shed } = status.traffic;
  const isReported = status.latency.health !== "noReports";
  const point: HistoryPoint = {
    atMs: Date.parse(status.now),
    cause: status.decision.cause,
    latencyP99Ms: roundedOrNull(p99Ms),
    latencyTargetMs: status.latency.targetMs,
    requestsPerSecond: isReported ? rounded(core + checkout + browse) : null,
    shedPerSecond: isReported ? shed : null,
    signals: Object.fromEntries(status.signals.map(({ name, value }) => [name, value])),
    rooms: {},
    campaigns: {},
  };
  for (const room of status.rooms.filter(({ problem }) => problem === null)) {
    const { waiting, arrivalsPerSecond, admittedPerSecond } = room;
    const admitPerSecond = rateInForce(room);
    point.rooms[room.name] = { waiting, admitPerSecond, arrivalsPerSecond, admittedPerSecond };
  }
  for (const { name, latest, problem } of status.campaigns) {
    if (latest !== null && problem === null) {
      point.campaigns[name] = { remaining: latest.remaining };
    }
  }
  return point;
}
