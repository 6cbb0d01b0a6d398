// Calendar days as `YYYY-MM-DD` strings. No function here depends on the machine's time zone.
import { inTimeZone, wallClock } from "../contracts/config/wall-clock.ts";

export type Day = string;

const DAY_MS = 86_400_000;

export function addDays(day: Day, count: number): Day {
  return new Date(Date.parse(day) + count * DAY_MS).toISOString().slice(0, 10);
}

/** Lists the days from `first` to `last`, both included. */
export function daysFrom(first: Day, last: Day): Day[] {
  const length = (Date.parse(last) - Date.parse(first)) / DAY_MS + 1;
  return Array.from({ length }, (_, index) => addDays(first, index));
}

/** Undefined for a date that the calendar lacks, such as 30 February. */
export function calendarDay(year: number, month: number, date: number): Day | undefined {
  const moment = new Date(Date.UTC(year, month - 1, date));
  const exists = moment.getUTCMonth() === month - 1 && moment.getUTCDate() === date;
  return exists && year >= 1970 && year < 2200 ? moment.toISOString().slice(0, 10) : undefined;
}

export function isDay(text: string): boolean {
  const [year = 0, month = 0, date = 0] = text.split("-").map(Number);
  return calendarDay(year, month, date) === text;
}

export const earliest = (days: readonly Day[]): Day | undefined => days.toSorted().at(0);
export const latest = (days: readonly Day[]): Day | undefined => days.toSorted().at(-1);

/** What a zone's clocks show at an instant, as `YYYY-MM-DD HH:MM:SS`. */
export function clockAt(instantMs: number, timeZone: string): string {
  return wallClock(instantMs, timeZone).replace("T", " ");
}

export function dayAt(instantMs: number, timeZone: string): Day {
  return clockAt(instantMs, timeZone).slice(0, 10);
}

/** The instant at which a zone's clocks show this day and time. */
export function instantOf(day: Day, time: string, timeZone: string): number {
  return inTimeZone(`${day}T${time}`, timeZone).epochMilliseconds;
}

export function startOf(day: Day, timeZone: string): number {
  return instantOf(day, "00:00:00", timeZone);
}
