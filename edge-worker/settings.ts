// What `surgegate render` builds into the Worker. It holds no secret.
import type { Config } from "../contracts/config/config.ts";
import type { RoomConfig } from "../contracts/config/rooms.ts";
import type { Mode } from "../contracts/config/values.ts";

export const COMPATIBILITY_DATE = "2026-12-01";

/** Durable Object classes, by the name of their binding. */
export const OBJECT_CLASSES = { ROOMS: "RoomObject", SHARDS: "ShardObject", HUBS: "HubObject" };

export const isMode = (value: unknown): value is Mode =>
  value === "enforce" || value === "shadow" || value === "off";

export interface PageSettings extends Omit<RoomConfig["page"], "logo" | "template"> {
  logo?: { type: string; base64: string; version: string };
  templateHtml?: string;
}

/** The part of a room's settings that its Durable Object needs. */
export interface RoomRules extends Omit<RoomConfig, "page" | "cookie"> {
  mode: Mode;
  configVersion: string;
}

export interface RoomSettings extends RoomRules {
  name: string;
  passCookie: string;
  page: PageSettings;
}

export interface WorkerSettings {
  mode: Mode;
  routes: Config["routes"];
  edge: Config["edge"];
  rooms: RoomSettings[];
}
