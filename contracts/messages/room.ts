// The admitter calls rooms through the Worker, with the control key as a bearer token.
// Every call is a POST, and is answered with the room's report.
import { z } from "zod";
import { mode } from "../config/values.ts";

/** `settings` takes `LiveSettings`, and is called when a report names another version of them. */
export type RoomCall = "rate" | "commands" | "settings";

export function roomControlPath(room: string, call: RoomCall): string {
  return `/.surgegate/control/rooms/${room}/${call}`;
}

/** Sets the mode of the Worker's rooms that the config no longer names. The answer lists them. */
export const REMOVED_ROOMS_PATH = "/.surgegate/control/removed-rooms";

const count = z.int().nonnegative();

/** Sent to `rate` once a second. */
export const roomRateSchema = z.object({
  admitPerSecond: z.number().nonnegative(),
  /** After this long the room uses the fallback. */
  validForMs: count,
  /** `fallbackPerSecond` and `mode` come from the live config, and stay after the rate expires. */
  fallbackPerSecond: z.number().nonnegative(),
  mode,
  /** Absent while the admitter does not know: the room keeps what it was last told. */
  campaignClosed: z.boolean().optional(),
});

export const removedRoomsSchema = z.object({ rooms: z.array(z.string()) });

export const MAX_NOTICE_LENGTH = 500;

/** Sent to `commands`. The room stores the effect, so it outlives the admitter. */
export const roomCommandSchema = z.discriminatedUnion("action", [
  z.object({ action: z.enum(["pause", "resume", "reset"]) }),
  z.object({ action: z.literal("notice"), text: z.string().max(MAX_NOTICE_LENGTH).nullable() }),
  z.object({ action: z.literal("end"), message: z.string().max(MAX_NOTICE_LENGTH).nullish() }),
]);

/** From joining to admission, over recent admissions. Null before the first. */
const waitSeconds = z.object({ p50: z.number(), p90: z.number(), p99: z.number() }).nullable();

/** One lane's part of the room's figures. `joined`, `admitted` and `lapsed` never fall. */
export const laneReportSchema = z.object({
  /** The lane's part of the admissions while every lane has people waiting, from 0 to 1. */
  share: z.number(),
  waiting: count,
  present: count,
  joined: count,
  admitted: count,
  /** Tickets that were abandoned, or voided by a reset. */
  lapsed: count,
  waitSeconds,
  /** Every wait since the room's object last started, in the buckets of wait-counts.ts. */
  waitCounts: z.record(z.string(), count).optional(),
});

export const roomReportSchema = z.object({
  /** `queueing` includes the countdown before a scheduled opening. */
  state: z.enum(["open", "queueing", "paused", "ended"]),
  /** What keeps the room from admitting anyone. These five fields are absent from older Workers. */
  heldBy: z.enum(["ended", "paused", "early", "full"]).nullable().default(null),
  endedBy: z.enum(["operator", "campaign", "schedule"]).nullable().default(null),
  endMessage: z.string().nullable().default(null),
  /** The opening that the room is counting down to. */
  opensAtMs: z.number().nullable().default(null),
  /** The end of the current or the next opening, or of the only one. */
  endsAtMs: z.number().nullable().default(null),
  /** Tickets that are neither admitted nor lapsed: joined = admitted + lapsed + waiting. */
  waiting: count,
  /**
   * Counters since the room was created. They never fall: a reset counts waiting tickets as lapsed.
   */
  totals: z.object({
    joined: count,
    admitted: count,
    lapsed: count,
    walkedIn: count,
    bypassed: count.default(0),
  }),
  /** Visitors who hold a live pass. Null unless the room caps them. */
  active: count.nullable(),
  waitSeconds,
  /** Those of `waiting` whom the room has heard from in the last minute. */
  present: count.optional(),
  /** The main lane, the config's lanes, and every other lane that has had a ticket. */
  lanes: z.record(z.string(), laneReportSchema).optional(),
  admitPerSecond: z.number(),
  notice: z.string().nullable(),
  campaignClosed: z.boolean(),
  /** Walk-ins that shadow mode let in and `enforce` would have sent to the line. Never falls. */
  shadowQueued: count.optional(),
  /** Calls from shards since the room's object last started. */
  calls: count.optional(),
  /** The mode in force at the edge, which `SURGEGATE_MODE` may override. */
  mode: mode.optional(),
  /** The room's clock, to show skew. */
  nowMs: count,
  /** The version of the config that the Worker was rendered from. */
  configVersion: z.string(),
  /** The version of the live settings in force. Absent from a Worker that cannot take them. */
  settingsVersion: z.string().optional(),
  keyFingerprints: z.array(z.string()),
  inviteKeyFingerprints: z.array(z.string()).optional(),
});

export type RoomRate = z.output<typeof roomRateSchema>;
export type RoomCommand = z.output<typeof roomCommandSchema>;
export type LaneReport = z.output<typeof laneReportSchema>;
export type RoomReport = z.output<typeof roomReportSchema>;
export type EndedBy = NonNullable<RoomReport["endedBy"]>;
