import { expect, it } from "vitest";
import { parseTimestamp } from "./times.ts";

it.each([
  "2026/12/30 15:05",
  "2026.12.30 15:05:00.123",
  "２０２６／１２／３０　１５：０５",
  "2026年12月30日(水) 15時05分",
  "令和8年12月30日 午後3:05",
  "R8.12.30 15:05",
  "20261230150500",
  "20261230 150500",
  "30/12/2026 15:05",
  "12/30/2026 3:05 PM",
  "Wed, 30 Dec 2026 15:05:00",
  "December 30th, 2026 at 3:05pm",
  "30-Dec-26 15:05",
])("reads %s", (text) => {
  expect(parseTimestamp(text)).toEqual({ day: "2026-12-30", time: "15:05:00" });
});

it.each([
  ["2026-07-01T00:05Z", "+00:00"],
  ["2026-07-01 12:05 AM JST", "+09:00"],
  ["2026-07-01 0:05 -0330", "-03:30"],
  ["2026-07-01 00:05 America/New_York", "-04:00"],
])("reads the zone of %s", (text, offset) => {
  expect(parseTimestamp(text)).toEqual({ day: "2026-07-01", time: "00:05:00", offset });
});

it.each([
  ["05/03/2026", "ambiguous: it may be 2026-03-05 or 2026-05-03"],
  ["26/12/01", "ambiguous"],
  ["2026-02-30", "not a date"],
  ["46386", "spreadsheet's day number"],
  ["2026-12-30 24:00", "no such time"],
  ["2026-12-30 10:00 CST", '"CST" is ambiguous'],
])("refuses %s", (text, cause) => {
  expect(() => parseTimestamp(text)).toThrow(cause);
});

it("lets dateOrder settle an ambiguous date", () => {
  expect(parseTimestamp("05/03/2026", { dateOrder: "dmy" }).day).toBe("2026-03-05");
  expect(parseTimestamp("05/03/2026", { dateOrder: "mdy" }).day).toBe("2026-05-03");
  expect(parseTimestamp("261201", { dateOrder: "ymd" }).day).toBe("2026-12-01");
});

it("reads every IANA name, old or new, in a column of its own or after the time", () => {
  const aliases = ["Asia/Kolkata", "Europe/Kyiv", "Etc/GMT+9", "US/Pacific", "Japan", "EST5EDT"];
  for (const zone of [...Intl.supportedValuesOf("timeZone"), ...aliases]) {
    const format = new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" });
    const offset = format.format(Date.UTC(2026, 6, 1, 12)).split("GMT")[1] || "+00:00";
    expect(parseTimestamp(`2026-07-01 12:00 ${zone}`).offset, zone).toBe(offset);
    expect(parseTimestamp("2026-07-01 12:00", { rowZone: zone }).offset, zone).toBe(offset);
  }
});

it.each([
  ["PST", "America/Vancouver", "-07:00"],
  ["PST", "Etc/GMT+8", "-08:00"],
  ["MST", "America/Phoenix", "-07:00"],
  ["CET", "Asia/Tokyo", "+02:00"],
  ["CET", "Africa/Algiers", "+01:00"],
  ["WET", "UTC", "+01:00"],
  ["AEST", "UTC", "+10:00"],
  ["London", "UTC", "+01:00"],
  ["(GMT-08:00) Pacific Time (US & Canada)", "UTC", "-07:00"],
  ["(UTC+01:00) Amsterdam, Berlin, Bern", "UTC", "+02:00"],
  ["(UTC+02:00) Amsterdam", "UTC", "+02:00"],
  ["PST", "Asia/Manila", "+08:00"],
  ["cest", "UTC", "+02:00"],
  ["BST", "UTC", "+01:00"],
  ["ART", "UTC", "-03:00"],
  ["IST", "Europe/Dublin", "+01:00"],
  ["CST", "America/Mexico_City", "-06:00"],
  ["CST", "Asia/Shanghai", "+08:00"],
  ["Pacific Time (US & Canada)", "UTC", "-07:00"],
  ["(GMT+05:30) Chennai, Mumbai", "UTC", "+05:30"],
])("reads %s in a source in %s as %s", (rowZone, sourceZone, offset) => {
  expect(parseTimestamp("2026-07-01 12:00", { rowZone, sourceZone }).offset).toBe(offset);
});

it.each([
  ["2026-12-01 12:00 PST", "Asia/Tokyo", "-08:00"],
  ["2026-12-01 12:00 CST", "America/New_York", "-06:00"],
  ["2026-12-01 12:00 CET", "Asia/Tokyo", "+01:00"],
  ["2026-10-25 02:30 CET", "Europe/Berlin", "+01:00"],
  ["2026-11-01 01:30 PST", "UTC", "-08:00"],
])("reads %s, which is not in summer time, in a source in %s as %s", (text, sourceZone, offset) => {
  expect(parseTimestamp(text, { sourceZone }).offset).toBe(offset);
});

it.each(["2026-07-01 12:00 PST", "2026-07-01 12:00 EST", "2026-12-01 12:00 AEST"])(
  "refuses %s, which names standard time in summer, unless the source's zone settles it",
  (text) => {
    expect(() => parseTimestamp(text, { sourceZone: "Asia/Tokyo" })).toThrow(
      /is ambiguous: it may be standard time .* or summer time/,
    );
  },
);
