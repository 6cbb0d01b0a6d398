// These constants are written into the bundle: the page's script and styles by the build, and the
// settings by `surgegate render`.
import type { RoomSettings, WorkerSettings } from "./settings.ts";

declare const SURGEGATE_SETTINGS: WorkerSettings;
declare const PAGE_SCRIPT: string;
declare const PAGE_STYLES: string;

export const settings = SURGEGATE_SETTINGS;
export const pageScript = PAGE_SCRIPT;
export const pageStyles = PAGE_STYLES;

/** The settings of the room that an object serves. Objects are named `room` or `room:part`. */
export function roomOfObject(id: DurableObjectId): RoomSettings {
  const [name] = (id.name ?? "").split(":");
  const room = settings.rooms.find((it) => it.name === name);
  if (room === undefined) throw new Error(`the room "${name}" is no longer in the config`);
  return room;
}
