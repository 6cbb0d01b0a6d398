// Between instants and what a clock shows in a time zone.
const formats = new Map<string, Intl.DateTimeFormat>();
const DAY_MS = 86_400_000;

function formatFor(timeZone: string): Intl.DateTimeFormat {
  // Swedish writes dates and times in the order of ISO 8601.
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

/** @example wallClock(0, "Asia/Tokyo") // "1970-01-01T09:00:00" */
export function wallClock(atMs: number, timeZone: string): string {
  return formatFor(timeZone).format(atMs).replace(" ", "T");
}

/** When a zone's clocks show this: never if they skip it, and twice if they go back over it. */
export function instantsOf(shown: string, timeZone: string): number[] {
  const asUtcMs = Date.parse(`${shown}Z`);
  const offsetAt = (atMs: number): number => Date.parse(`${wallClock(atMs, timeZone)}Z`) - atMs;
  const offsets = new Set([offsetAt(asUtcMs - DAY_MS), offsetAt(asUtcMs + DAY_MS)]);
  const candidates = [...offsets].map((offsetMs) => asUtcMs - offsetMs);
  return candidates.filter((atMs) => wallClock(atMs, timeZone) === shown);
}
