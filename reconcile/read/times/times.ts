// Dates and times as people and programs write them.
import { calendarDay, type Day } from "../../days.ts";
import { quoted, ReadError } from "../read-error.ts";
import { offsetOf } from "./zones.ts";

export interface Timestamp {
  day: Day;
  /** `HH:MM:SS` */
  time?: string;
  /** `+09:00`. Only with a time. */
  offset?: string;
}

export interface TimeStyle {
  dateOrder?: string;
  /** The zone that the row gives in a column of its own. */
  rowZone?: string;
  /** The source's zone, which settles an ambiguous abbreviation. */
  sourceZone?: string;
}

export const ERA_YEAR_ZERO = { reiwa: 2018, heisei: 1988 };

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

// A word after a slash is part of a zone's name, as in Europe/Monaco.
const WEEKDAY =
  /\([月火水木金土日]\)|[月火水木金土日]曜日?|(?<!\/)\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b\.?,?/i;
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?:[T ]?(\d\d)(\d\d)(\d\d)?)?(?![\d:])/;
const CLOCK =
  /(?:T|\bat )?(?<before>午前|午後)? ?(?<hour>\d{1,2})[:時](?<minute>\d{1,2})(?:[:分](?<second>\d{1,2})(?:[.,]\d+)?秒?|分)? ?(?<after>[ap]\.?m\b\.?)?(?<zone>.*)$/i;
const ERA_DATE = /^(令和|R|平成|H) ?(\d{1,2}|元)\D+(\d{1,2})\D+(\d{1,2})日?$/i;

function notADate(written: string): ReadError {
  const serial = /^\d{5}(\.\d+)?$/.test(written);
  const hint = serial ? "; it looks like a spreadsheet's day number, so format it as a date" : "";
  return new ReadError(`${quoted(written)} is not a date${hint}`);
}

/** Reads three numbers in an order such as `dmy`. */
function dayInOrder(parts: readonly string[], order: string): Day | undefined {
  const [year = "", month = "", date = ""] = ["y", "m", "d"].map((it) => parts[order.indexOf(it)]);
  if (month.length > 2 || date.length > 2 || year.length % 2 === 1) return undefined;
  return calendarDay(Number(year.padStart(4, "20")), Number(month), Number(date));
}

function possibleDays(text: string, dateOrder: string | undefined): (Day | undefined)[] {
  const [, era, eraYear = "", month, date] = ERA_DATE.exec(text) ?? [];
  if (era !== undefined) {
    const yearZero = ERA_YEAR_ZERO[/令和|R/i.test(era) ? "reiwa" : "heisei"];
    return [calendarDay(yearZero + (Number(eraYear) || 1), Number(month), Number(date))];
  }

  const undecorated = text.replace(/(?<=\d)(?:st|nd|rd|th)\b/i, "");
  const parts =
    (/^\d{6}$/.test(text) ? text.match(/../g) : undecorated.match(/\d+|[a-z]+/gi)) ?? [];
  if (parts.length !== 3) return [];
  const named = parts.findIndex((part) => MONTHS.includes(part.slice(0, 3).toLowerCase()));
  const yearFirst = parts[0]?.length === 4 || text.includes("年");
  if (named >= 0) {
    const month = MONTHS.indexOf(parts[named]?.slice(0, 3).toLowerCase() ?? "") + 1;
    const dayFirst = named === 0 ? "mdy" : "dmy";
    return [dayInOrder(parts.with(named, String(month)), yearFirst ? "ymd" : dayFirst)];
  }
  if (yearFirst) return [dayInOrder(parts, "ymd")];
  return (dateOrder ? [dateOrder] : ["ymd", "dmy", "mdy"]).map((it) => dayInOrder(parts, it));
}

function parseDay(text: string, written: string, dateOrder: string | undefined): Day {
  const days = new Set(possibleDays(text, dateOrder).filter((day) => day !== undefined));
  const [day] = days;
  if (day === undefined) throw notADate(written);
  if (days.size === 1) return day;
  throw new ReadError(
    `the date ${quoted(written)} is ambiguous: it may be ${[...days].join(" or ")}; ` +
      "set the source's dateOrder",
  );
}

function parseClock(clock: Record<string, string | undefined>, written: string): string {
  const half = clock.before ?? clock.after;
  const afternoon = /^(p|午後)/i.test(half ?? "");
  const shown = Number(clock.hour);
  const hour = half === undefined ? shown : (shown % 12) + (afternoon ? 12 : 0);
  const minute = Number(clock.minute);
  const second = Number(clock.second ?? 0);
  if (shown > 23 || minute > 59 || second > 59) {
    throw new ReadError(`${quoted(written)} has no such time of day`);
  }
  return [hour, minute, second].map((part) => String(part).padStart(2, "0")).join(":");
}

/**
 * Reads a date, with the time and zone that may follow it.
 *
 * @example parseTimestamp("令和8年12月30日 午後3時05分") // { day: "2026-12-30", time: "15:05:00" }
 */
export function parseTimestamp(written: string, style: TimeStyle = {}): Timestamp {
  const text = written
    .normalize("NFKC")
    .replace(WEEKDAY, " ")
    .replace(/\s+/g, " ")
    .trim()
    .replace(COMPACT, (_, year, month, date, hour?: string, minute?: string, second = "00") => {
      return `${year}-${month}-${date}${hour === undefined ? "" : ` ${hour}:${minute}:${second}`}`;
    })
    .replace(/ (\d\d)(\d\d)(\d\d)$/, " $1:$2:$3");

  const clock = CLOCK.exec(text);
  const day = parseDay(text.slice(0, clock?.index).trim(), written, style.dateOrder);
  if (clock?.groups === undefined) return { day };
  const time = parseClock(clock.groups, written);
  const zone = clock.groups.zone?.trim() || style.rowZone?.normalize("NFKC").trim();
  if (!zone) return { day, time };
  return { day, time, offset: offsetOf(zone, `${day}T${time}`, style.sourceZone) };
}
