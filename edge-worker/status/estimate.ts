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

/** The expected wait at a position in the line, or `undefined` while the line stands still. */
export function estimateWaitSeconds(position: number, snapshot: Snapshot): number | undefined {
  const { placesPerSecond, admitPerSecond, slots } = snapshot;
  if (placesPerSecond === 0) return undefined;
  if (slots === undefined) return position / placesPerSecond;

  const admissions = Math.ceil(position / slots.placesPerSlot);
  const byRate = admissions / admitPerSecond;
  const slotsNeeded = admissions - slots.free;
  if (slotsNeeded <= 0) return byRate;
  const secondsUntilPassesEndEarly = slotsNeeded / slots.endsPerSecond;
  return Math.max(
    byRate,
    Math.min(secondsUntilPassesEndEarly, secondsUntilExpiry(slotsNeeded, slots)),
  );
}
