// What `surgegate render` builds into the Worker. It holds no secret.
import type { Config } from "../contracts/config/config.ts";
import type { RoomConfig } from "../contracts/config/rooms.ts";
import type { Mode } from "../contracts/config/values.ts";
import {
  type LivePage,
  livePageOf,
  liveRulesOf,
  type LiveSettings,
} from "../contracts/live-settings.ts";

export const COMPATIBILITY_DATE = "2026-12-01";

/** Durable Object classes, by the name of their binding. */
export const OBJECT_CLASSES = { ROOMS: "RoomObject", SHARDS: "ShardObject", HUBS: "HubObject" };

export const isMode = (value: unknown): value is Mode =>
  value === "enforce" || value === "shadow" || value === "off";

export interface PageSettings extends Omit<RoomConfig["page"], "logo" | "template"> {
  logo?: { type: string; base64: string; version: string };
  templateHtml?: string;
}

/**
 * The part of a room's settings that its Durable Object needs. The live settings among them are
 * replaced in place while the Worker runs, so read them at each use and never keep a copy.
 */
export interface RoomRules extends Omit<RoomConfig, "page" | "cookie"> {
  mode: Mode;
  /** The version of the settings that only a deploy changes. */
  configVersion: string;
  /** The version of the live settings, and of the page's texts among them. */
  settingsVersion: string;
  textsVersion: string;
  page: LivePage;
}

export interface RoomSettings extends RoomRules {
  name: string;
  passCookie: string;
  page: PageSettings;
}

/** Puts live settings in force for everything that shares `rules`. */
export function assignLiveSettings(rules: RoomRules, live: LiveSettings): void {
  const page = { ...rules.page, ...livePageOf(live.page) };
  const { version: settingsVersion, textsVersion } = live;
  Object.assign(rules, liveRulesOf(live.rules), { page, settingsVersion, textsVersion });
}

export interface WorkerSettings {
  mode: Mode;
  routes: Config["routes"];
  edge: Config["edge"];
  rooms: RoomSettings[];
}
