import { z } from "zod";
import { durationBetween, timeZone } from "./values.ts";
import { wallClock } from "./wall-clock.ts";

const DAY_MS = 86_400_000;
const DAYS_BETWEEN_OPENINGS = { daily: 1, weekly: 7 };
const DEFAULT_COUNTDOWN_MS = 15 * 60_000;

export interface Repeat {
  everyDays: number;
  /** The zone whose clocks the openings follow. */
  timeZone: string;
  /** How long before each later opening a room that stayed open begins its countdown. */
  countdownMs: number;
}

/** The first opening and its end. A schedule that repeats has both. */
export interface Schedule {
  opensAtMs?: number;
  endsAtMs?: number;
  repeat?: Repeat;
}

const moment = z.iso
  .datetime({
    offset: true,
    error: "expected a time with its zone, such as 2027-03-01T10:00:00+09:00",
  })
  .transform((text) => Date.parse(text))
  .optional();

const writtenSchedule = z.strictObject({
  opensAt: moment.describe("Until then a countdown runs. All who came early are shuffled."),
  endsAt: moment.describe("When the event ends. afterEnd says what follows."),
  repeat: z
    .enum(["daily", "weekly"])
    .optional()
    .describe("Open and end again at the same local times, with a new shuffle each time."),
  timeZone: timeZone
    .optional()
    .describe("The zone whose clocks repeats follow. Absent: no daylight-saving changes."),
  countdown: durationBetween("1s", "1d")
    .optional()
    .describe("With repeat and afterEnd: open, the countdown before each repeat. Default: 15m."),
});

function toSchedule(written: z.output<typeof writtenSchedule>, context: z.RefinementCtx): Schedule {
  const { opensAt: opensAtMs, endsAt: endsAtMs, repeat, timeZone: zone = "UTC" } = written;
  const refuse = (key: string, message: string): never => {
    context.addIssue({ code: "custom", path: [key], message });
    return z.NEVER;
  };
  if (repeat === undefined) return { opensAtMs, endsAtMs };
  if (opensAtMs === undefined || endsAtMs === undefined) {
    return refuse("repeat", "a schedule that repeats needs the first opensAt and its endsAt");
  }
  const everyDays = DAYS_BETWEEN_OPENINGS[repeat];
  const localMs = (atMs: number): number => Date.parse(`${wallClock(atMs, zone)}Z`);
  if (localMs(endsAtMs) - localMs(opensAtMs) >= everyDays * DAY_MS) {
    const period = repeat === "daily" ? "a day" : "a week";
    return refuse("endsAt", `expected the end of the first opening, under ${period} after opensAt`);
  }
  const countdownMs = written.countdown ?? DEFAULT_COUNTDOWN_MS;
  return { opensAtMs, endsAtMs, repeat: { everyDays, timeZone: zone, countdownMs } };
}

export const scheduleSchema = writtenSchedule
  .refine(({ opensAt = -Infinity, endsAt = Infinity }) => opensAt < endsAt, {
    error: "expected a time after opensAt",
    path: ["endsAt"],
  })
  .transform(toSchedule);
