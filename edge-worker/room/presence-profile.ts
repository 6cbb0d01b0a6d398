// A presence profile is a short summary of where a lane's present visitors stand. The room puts it
// in its snapshot, and isolates read positions from it.
import type { PresenceProfile } from "./messages.ts";
import type { Presence } from "./presence.ts";

/** Each point's rank is this many times the last, so a position is never off by more than 10%. */
const RANK_GROWTH = 1.1;

const RECENT_RANKS = Array.from({ length: 17 }, (_, index) => 2 ** index);

export function profileOf(presence: Presence, called: number, issued: number): PresenceProfile {
  const ranks: number[] = [];
  for (
    let rank = 1;
    rank < presence.count;
    rank = Math.max(rank + 1, Math.floor(rank * RANK_GROWTH))
  ) {
    ranks.push(rank);
  }
  if (presence.count > 0) ranks.push(presence.count);

  const profile = { places: [called], counts: [0], recent: presence.recentPlacesOf(RECENT_RANKS) };
  const addPoint = (place: number, count: number): void => {
    // A point inside a stretch where nobody is absent says nothing, so the next one replaces it.
    const placesSince = place - (profile.places.at(-2) ?? -Infinity);
    if (placesSince === count - (profile.counts.at(-2) ?? 0)) {
      profile.places.pop();
      profile.counts.pop();
    }
    profile.places.push(place);
    profile.counts.push(count);
  };
  for (const [index, place] of presence.placesOf(ranks).entries())
    addPoint(place, ranks[index] ?? 0);
  if (profile.places.at(-1) !== issued) addPoint(issued, presence.count);
  return profile;
}

/** Interpolates between the points. Places past the last point are new, and so all present. */
function presentThrough({ places, counts }: PresenceProfile, place: number): number {
  const next = places.findIndex((it) => it >= place);
  if (next === 0) return 0;
  const from = next === -1 ? places.length - 1 : next - 1;
  const placesPast = place - (places[from] ?? 0);
  const countBefore = counts[from] ?? 0;
  if (next === -1) return countBefore + placesPast;
  const stretch = (places[next] ?? 0) - (places[from] ?? 0);
  return countBefore + Math.floor((placesPast * ((counts[next] ?? 0) - countBefore)) / stretch);
}

/** How many of the places from `after + 1` to `through` are present. */
export function presentBetween(profile: PresenceProfile, after: number, through: number): number {
  return Math.max(0, presentThrough(profile, through) - presentThrough(profile, after));
}

/** At most how many visitors before this place have been heard from in the last few seconds. */
export function recentlyHeardBefore({ places, recent }: PresenceProfile, place: number): number {
  const next = recent.findIndex((it) => it >= place);
  const joinedSince = Math.max(0, place - (places.at(-1) ?? 0));
  return (RECENT_RANKS[next === -1 ? recent.length : next] ?? Infinity) + joinedSince;
}
