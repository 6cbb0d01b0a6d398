import type { RoomStatus } from "../../contracts/messages/admitter.ts";
import type { RoomReport } from "../../contracts/messages/room.ts";
import { rounded } from "../numbers.ts";
import type { Room } from "../rooms/rooms.ts";

const isoOrNull = (atMs: number | null = null): string | null =>
  atMs === null ? null : new Date(atMs).toISOString();

function endReason({ endedBy, endMessage, endsAtMs }: RoomReport): string {
  if (endedBy === "campaign") return "ended, because its campaign has closed";
  if (endedBy === "schedule") return `ended at ${isoOrNull(endsAtMs)}, as scheduled`;
  if (endedBy === null) return "ended";
  return endMessage === null ? "ended by an operator" : `ended by an operator: ${endMessage}`;
}

/** Says what keeps the room from admitting anyone, whatever its rate is. */
function holdReason(report: RoomReport): string | undefined {
  const { heldBy, opensAtMs, active } = report;
  if (heldBy === "ended") return endReason(report);
  if (heldBy === "paused") return "paused by an operator";
  if (heldBy === "early") return `not open yet: it opens at ${isoOrNull(opensAtMs)}`;
  return heldBy === "full"
    ? `full: ${active} passes are live, and maxActive allows no more`
    : undefined;
}

/** Returns the control law's reason, unless this room's rate has a more specific one. */
function reasonFor({ config, client, override, admitPerSecond }: Room, lawReason: string): string {
  const { min, max } = config.admitPerSecond;
  if (client.problem !== null) {
    return `${lawReason}; the room is not answering (${client.problem}), so its figures are old`;
  }
  const hold = client.lastResponse && holdReason(client.lastResponse.report);
  if (hold) return hold;
  if (override !== null) return `set by ${override.by} until ${override.until}`;
  if (min === max) return `the config fixes the rate at ${max} a second`;
  return admitPerSecond <= min ? `${lawReason}; held at admitPerSecond.min` : lawReason;
}

export function roomStatus(room: Room, lawReason: string, latencyP99Ms: number | null): RoomStatus {
  const { lastResponse, flow, problem } = room.client;
  const report = lastResponse?.report;
  return {
    name: room.name,
    state: report?.state ?? "open",
    heldBy: report?.heldBy ?? null,
    endedBy: report?.endedBy ?? null,
    endMessage: report?.endMessage ?? null,
    opensAt: isoOrNull(report?.opensAtMs),
    endsAt: isoOrNull(report?.endsAtMs),
    waiting: report?.waiting ?? 0,
    admitPerSecond:
      report?.state === "paused" || report?.state === "ended" ? 0 : rounded(room.admitPerSecond),
    reason: reasonFor(room, lawReason),
    latencyP99Ms,
    arrivalsPerSecond: rounded(flow.arrivalsPerSecond),
    admittedPerSecond: rounded(flow.admittedPerSecond),
    totals: report?.totals ?? null,
    shadowQueued: report?.shadowQueued,
    active: report?.active ?? null,
    waitSeconds: report?.waitSeconds ?? null,
    lanes: report?.lanes,
    inviteOnly: room.config.inviteOnly,
    notice: report?.notice ?? null,
    override: room.override,
    isOverrideInForce: room.override !== null && problem === null,
    campaign: room.config.campaign ?? null,
    campaignClosed: report?.campaignClosed ?? false,
    problem,
    worker: lastResponse && {
      lastSeenAt: new Date(lastResponse.atMs).toISOString(),
      clockSkewMs: lastResponse.report.nowMs - lastResponse.atMs,
      configVersion: lastResponse.report.configVersion,
      keyFingerprints: lastResponse.report.keyFingerprints,
      mode: lastResponse.report.mode,
      inviteKeyFingerprints: lastResponse.report.inviteKeyFingerprints,
      settingsProblem: room.client.settingsProblem,
    },
  };
}
