// Converts between instants and the local time of a time zone. The Worker must import only the
// functions that use Intl alone, because the others would add the Temporal polyfill to its bundle.
import { Temporal } from "temporal-polyfill";

const formats = new Map<string, Intl.DateTimeFormat>();

function formatFor(timeZone: string): Intl.DateTimeFormat {
  // The Swedish locale writes dates and times in the order of ISO 8601.
  const format =
    formats.get(timeZone) ??
    new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "medium" });
  formats.set(timeZone, format);
  return format;
}

export function isTimeZone(name: string): boolean {
  try {
    formatFor(name);
    return true;
  } catch {
    return false;
  }
}

/**
 * The local time at an instant. The sidecar calls this as it decides on a reward, so it uses Intl,
 * which takes about 2 µs where the Temporal polyfill takes about 12.
 *
 * @example wallClock(0, "Asia/Tokyo") // "1970-01-01T09:00:00"
 */
export function wallClock(atMs: number, timeZone: string): string {
  return formatFor(timeZone).format(atMs).replace(" ", "T");
}

/**
 * Places a local time, such as `2026-12-04T09:00:00`, in a time zone. By default a time that the
 * clocks skip moves forward by the length of the gap, and a time that occurs twice is the first.
 */
export function inTimeZone(
  localTime: string,
  timeZone: string,
  disambiguation: "compatible" | "later" = "compatible",
): Temporal.ZonedDateTime {
  // A config may name its zone by an abbreviation such as JST, which Intl knows and Temporal refuses.
  const canonical = formatFor(timeZone).resolvedOptions().timeZone;
  return Temporal.PlainDateTime.from(localTime).toZonedDateTime(canonical, { disambiguation });
}

/** The instants that have this local time: none if the clocks skip it, and two if they repeat it. */
export function instantsOf(localTime: string, timeZone: string): number[] {
  const first = inTimeZone(localTime, timeZone);
  if (!first.toPlainDateTime().equals(localTime)) return [];
  const last = inTimeZone(localTime, timeZone, "later");
  return [...new Set([first.epochMilliseconds, last.epochMilliseconds])];
}
