import type { RoomStatus } from "../../contracts/messages/admitter.ts";
import { rounded } from "../numbers.ts";
import type { Room } from "../rooms/rooms.ts";

/** What the law decided for the backend, unless something about this room comes first. */
function reasonFor({ config, link, override, admitPerSecond }: Room, lawReason: string): string {
  const { min, max } = config.admitPerSecond;
  if (link.problem !== null) {
    return `${lawReason}; the room is not answering (${link.problem}), so its figures are old`;
  }
  if (link.heard?.report.state === "paused") return "paused by an operator";
  if (override !== null) return `set by ${override.by} until ${override.until}`;
  if (min === max) return `the config fixes the rate at ${max} a second`;
  return admitPerSecond <= min ? `${lawReason}; held at admitPerSecond.min` : lawReason;
}

export function roomStatus(room: Room, lawReason: string, latencyP99Ms: number | null): RoomStatus {
  const { heard, flow, problem } = room.link;
  const report = heard?.report;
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
    campaign: room.config.campaign ?? null,
    campaignClosed: report?.campaignClosed ?? false,
    problem,
    worker: heard && {
      lastSeenAt: new Date(heard.atMs).toISOString(),
      clockSkewMs: heard.report.nowMs - heard.atMs,
      configVersion: heard.report.configVersion,
      keyFingerprints: heard.report.keyFingerprints,
      mode: heard.report.mode,
    },
  };
}
