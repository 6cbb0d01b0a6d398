// Checks what an operator asks to be put in invite links against the config.
import { SurgegateError } from "../errors.ts";
import { MAIN_LANE } from "../messages/lanes.ts";
import type { Config } from "./config.ts";
import { firstPageRoute } from "./first-page.ts";

/** Whether some of the room's settings make sense only with invites. Any room accepts them. */
export function needsInvites({ inviteOnly, lanes }: Config["rooms"][string]): boolean {
  return inviteOnly || Object.keys(lanes).length > 0;
}

/** Throws unless the room has this lane. An invite that names no lane is for the main one. */
export function checkLane({ rooms }: Config, room: string, lane: string | undefined): void {
  const lanes = [MAIN_LANE, ...Object.keys(rooms[room]?.lanes ?? {})];
  if (lane === undefined || lanes.includes(lane)) return;
  const message = `the room ${room} has no lane "${lane}"; it has ${lanes.join(", ")}`;
  throw new SurgegateError("unknown_lane", message);
}

/**
 * The URL of the page that a room's invite links open. `url` may be a whole URL or a path on
 * `edge.url`. Without it, the links open the room's first page.
 */
export function inviteTarget(
  config: Config,
  { room, lane, url }: { room: string; lane?: string; url?: string },
): string {
  if (!Object.hasOwn(config.rooms, room)) {
    const known = Object.keys(config.rooms).join(", ") || "none";
    throw new SurgegateError("unknown_room", `the config has no room "${room}"; it has ${known}`);
  }
  checkLane(config, room, lane);
  const { path, host } = firstPageRoute(config.routes.filter((route) => route.room === room));
  const isPath = url === undefined || url.startsWith("/");
  const target = isPath ? URL.parse(url ?? path, config.edge.url) : URL.parse(url);
  if (target === null || !/^https?:$/.test(target.protocol)) {
    const message = "give the page's whole URL, starting with https://, or a path and set edge.url";
    throw new SurgegateError("bad_url", message);
  }
  if (url === undefined && host !== undefined && !host.includes("*")) target.hostname = host;
  return target.href;
}
