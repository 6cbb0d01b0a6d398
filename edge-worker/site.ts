import type { Mode } from "../contracts/config/values.ts";
import { messageOf } from "../contracts/errors.ts";
import { settings } from "./built-in.ts";
import type { Env } from "./env.ts";
import { EndedPasses } from "./gate/ended-passes.ts";
import { RecentMap } from "./recent-map.ts";
import type { Lifetime } from "./relay/batcher.ts";
import type { RoomLink } from "./relay/room-link.ts";
import { linkTo } from "./relay/stubs.ts";
import { JoinLimit } from "./room/join-limit.ts";
import type { RoomSettings } from "./settings.ts";
import { Keyring } from "./tokens/keyring.ts";

const LAPSED_TICKETS_KEPT = 10_000;

/** What one isolate keeps for a room between requests. All of it may be lost at any time. */
export interface Door {
  room: RoomSettings;
  link: RoomLink;
  /** Stops a flood here, before it reaches the room's own limit on joins. */
  joinLimit: JoinLimit;
  endedPasses: EndedPasses;
  lapsedTickets: RecentMap<number, true>;
}

/** One request to one room. */
export interface Visit extends Door {
  request: Request;
  env: Env;
  lifetime: Lifetime;
  keyring: Keyring;
}

export function newDoor(room: RoomSettings, env: Env): Door {
  const link = linkTo(room.name, env);
  return {
    room,
    link,
    joinLimit: new JoinLimit(room.joinsPerAddress),
    endedPasses: new EndedPasses(link),
    lapsedTickets: new RecentMap(LAPSED_TICKETS_KEPT),
  };
}

let doors: Map<string, Door> | undefined;

export function doorOf(name: string, env: Env): Door | undefined {
  doors ??= new Map(settings.rooms.map((room) => [room.name, newDoor(room, env)]));
  return doors.get(name);
}

let keys: { text: string; keyring?: Keyring } | undefined;

/** `undefined` while the secret is missing or malformed. An isolate may outlive a secret. */
export function keyringOf({ SURGEGATE_PASS_KEYS: text = "" }: Env): Keyring | undefined {
  if (keys?.text !== text) {
    keys = { text };
    try {
      keys.keyring = new Keyring(text);
    } catch (error) {
      console.error(JSON.stringify({ event: "bad_secret", error: messageOf(error) }));
    }
  }
  return keys.keyring;
}

function forcedMode(env: Env): Mode | undefined {
  const forced = env.SURGEGATE_MODE?.trim().toLowerCase();
  return forced === "off" || forced === "shadow" || forced === "enforce" ? forced : undefined;
}

/** A new isolate knows only the rendered mode, which the admitter may have changed. */
export function isSurelyOff(env: Env, door: Door): boolean {
  return (forcedMode(env) ?? door.link.latest?.mode) === "off";
}

/** `SURGEGATE_MODE`, else what the admitter last told the room, else the rendered config. */
export function modeOf(env: Env, door?: Door): Mode {
  return forcedMode(env) ?? door?.link.latest?.mode ?? settings.mode;
}
