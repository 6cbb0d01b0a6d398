// How the console, the alerts and `surgegate status` count a room's line.
import type { RoomStatus } from "../messages/admitter.ts";
import { formatNumber } from "./figures.ts";

type Line = Pick<RoomStatus, "waiting" | "lanes">;

/** Counts the tickets whose holders the room has not heard from in the last minute. */
export function absentIn({ lanes = {} }: Line): number {
  return Object.values(lanes).reduce((sum, lane) => sum + lane.waiting - lane.present, 0);
}

/** @example describeLine(room) // "13 waiting, 21 absent" */
export function describeLine(line: Line): string {
  const absent = absentIn(line);
  const present = `${formatNumber(line.waiting - absent)} waiting`;
  return absent > 0 ? `${present}, ${formatNumber(absent)} absent` : present;
}
