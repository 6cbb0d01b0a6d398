import type { SlotForecast, Snapshot } from "../room/messages.ts";

/** When the `nth` slot from now is freed, if no pass is ended early. */
function secondsUntilExpiry(nth: number, slots: SlotForecast): number {
  const { count, firstExpirySeconds, lastExpirySeconds, passTtlSeconds, longestStaySeconds } =
    slots;
  // This assumes that expiries are spread evenly, and that each slot expires again every passTtl.
  const index = Math.round(nth * slots.termsPerPass) - 1;
  const share = (index % count) / Math.max(1, count - 1);
  const inFirstRound = firstExpirySeconds + share * (lastExpirySeconds - firstExpirySeconds);
  const seconds = inFirstRound + Math.floor(index / count) * passTtlSeconds;
  return Math.min(seconds, Math.ceil(nth / count) * longestStaySeconds);
}

/** How long the room takes to make this many calls, at its rate and within `maxActive`. */
export function secondsForCalls(calls: number, snapshot: Snapshot): number {
  const { placesPerSecond, admitPerSecond, slots } = snapshot;
  if (slots === undefined) return calls / placesPerSecond;

  const admissions = Math.ceil(calls / slots.placesPerSlot);
  const byRate = admissions / admitPerSecond;
  const slotsNeeded = admissions - slots.free;
  if (slotsNeeded <= 0) return byRate;
  const secondsUntilPassesEndEarly = slotsNeeded / slots.endsPerSecond;
  return Math.max(
    byRate,
    Math.min(secondsUntilPassesEndEarly, secondsUntilExpiry(slotsNeeded, slots)),
  );
}
