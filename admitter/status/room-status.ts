import type { RoomStatus } from "../../contracts/messages/admitter.ts";
import { rounded } from "../numbers.ts";
import type { Room } from "../rooms/rooms.ts";

/** Returns the control law's reason, unless this room's rate has a more specific one. */
function reasonFor({ config, client, override, admitPerSecond }: Room, lawReason: string): string {
  const { min, max } = config.admitPerSecond;
  if (client.problem !== null) {
    return `${lawReason}; the room is not answering (${client.problem}), so its figures are old`;
  }
  if (client.lastResponse?.report.state === "paused") return "paused by an operator";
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
    waiting: report?.waiting ?? 0,
    admitPerSecond: report?.state === "paused" ? 0 : rounded(room.admitPerSecond),
    reason: reasonFor(room, lawReason),
    latencyP99Ms,
    arrivalsPerSecond: rounded(flow.arrivalsPerSecond),
    admittedPerSecond: rounded(flow.admittedPerSecond),
    totals: report?.totals ?? null,
    shadowQueued: report?.shadowQueued,
    active: report?.active ?? null,
    waitSeconds: report?.waitSeconds ?? null,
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
    },
  };
}
