// The settings of a room that take effect with no deploy. The admitter sends them from its config
// file to the room, which stores them and passes them on to the Worker's isolates.
import type { RoomConfig } from "./config/rooms.ts";

/** To make another setting live, add it here and in the Worker's control/check-settings.ts. */
const LIVE_KEYS = [
  "schedule",
  "afterEnd",
  "maxActive",
  "passTtlMs",
  "renewUpToMs",
  "lanes",
  "inviteOnly",
  "bypass",
] as const;

export type LiveRules = Pick<RoomConfig, (typeof LIVE_KEYS)[number]>;
export type LivePage = Pick<RoomConfig["page"], "title" | "texts">;

interface LiveValues {
  rules: LiveRules;
  page: LivePage;
}

export interface LiveSettings extends LiveValues {
  /** A digest of the values. */
  version: string;
  /** A digest of the page's values alone, by which an open page notices new texts. */
  textsVersion: string;
}

/** Every live key is in the result, so that assigning it also clears a setting that was removed. */
export function liveRulesOf(room: LiveRules): LiveRules {
  return Object.fromEntries(LIVE_KEYS.map((key) => [key, room[key]])) as LiveRules;
}

export function livePageOf({ title, texts }: LivePage): LivePage {
  return { title, texts };
}

export function liveValuesOf(room: LiveRules & { page: LivePage }): LiveValues {
  return { rules: liveRulesOf(room), page: livePageOf(room.page) };
}

export function liveSettingsOf(
  room: LiveRules & { page: LivePage },
  digest: (value: unknown) => string,
): LiveSettings {
  const values = liveValuesOf(room);
  return { version: digest(values), textsVersion: digest(values.page), ...values };
}

/** The rest of a room's settings, which only a deploy changes. */
export function withoutLiveValues(room: LiveRules & { page: LivePage }): object {
  const { rules, page } = liveValuesOf(room);
  const omit = (from: object, keys: object): object =>
    Object.fromEntries(Object.entries(from).filter(([key]) => !(key in keys)));
  return { ...omit(room, rules), page: omit(room.page, page) };
}
