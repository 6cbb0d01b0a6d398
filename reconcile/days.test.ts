import { expect, it } from "vitest";
import { instantOf, startOf } from "./days.ts";

it.each([
  ["2026-12-01", "Asia/Tokyo", "2026-11-30T15:00:00Z"],
  ["2026-12-01", "JST", "2026-11-30T15:00:00Z"],
  // Chile's clocks skip midnight, so this day starts at 01:00.
  ["2026-09-06", "America/Santiago", "2026-09-06T04:00:00Z"],
])("starts %s in %s at %s", (day, timeZone, start) => {
  expect(startOf(day, timeZone)).toBe(Date.parse(start));
});

it.each([
  ["2026-03-08", "02:30:00", "America/New_York", "2026-03-08T07:30:00Z"],
  ["2026-10-25", "02:30:00", "Europe/Berlin", "2026-10-25T00:30:00Z"],
])(
  "moves a skipped time forward and takes the first of a repeated one: %s %s in %s",
  (day, time, timeZone, instant) => {
    expect(instantOf(day, time, timeZone)).toBe(Date.parse(instant));
  },
);
