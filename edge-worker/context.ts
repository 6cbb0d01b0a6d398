import QuickLRU from "quick-lru";
import type { Mode } from "../contracts/config/values.ts";
import { messageOf } from "../contracts/errors.ts";
import { settings } from "./built-in.ts";
import type { Env } from "./env.ts";
import { notConfigured, unknownRoom } from "./http/responses.ts";
import type { Background } from "./room-client/batcher.ts";
import { EndedPasses } from "./room-client/ended-passes.ts";
import { RoamingPasses } from "./room-client/roaming-passes.ts";
import type { RoomClient } from "./room-client/room-client.ts";
import { createRoomClient } from "./room-client/stubs.ts";
import { JoinLimit } from "./room/join-limit.ts";
import { Keyring } from "./secrets/keyring.ts";
import { isMode, type RoomSettings } from "./settings.ts";

const LAPSED_TICKETS_KEPT = 10_000;

/** What one isolate keeps for a room between requests. All of it may be lost at any time. */
export interface RoomContext {
  /** The deployed settings, with the live ones replaced as the room reports them. */
  room: RoomSettings;
  client: RoomClient;
  /** Refuses a flood of joins in the isolate, so that it never reaches the room. */
  joinLimit: JoinLimit;
  endedPasses: EndedPasses;
  roamingPasses: RoamingPasses;
  /** Keyed by `ticketId`. */
  lapsedTickets: QuickLRU<string, true>;
}

/** What the runtime gives the Worker for one request. */
export interface Incoming {
  request: Request;
  env: Env;
  background: Background;
}

/** A visitor's request, together with the room that it is for. */
export interface RequestContext extends Incoming, RoomContext {
  keyring: Keyring;
}

export function newRoomContext(deployed: RoomSettings, env: Env): RoomContext {
  const room = { ...deployed };
  const client = createRoomClient(room, env);
  const endedPasses = new EndedPasses(client);
  return {
    room,
    client,
    joinLimit: new JoinLimit(room.joinsPerAddress),
    endedPasses,
    roamingPasses: new RoamingPasses(client, endedPasses),
    lapsedTickets: new QuickLRU({ maxSize: LAPSED_TICKETS_KEPT }),
  };
}

let roomContexts: Map<string, RoomContext> | undefined;

export function roomContextOf(name: string, env: Env): RoomContext | undefined {
  roomContexts ??= new Map(settings.rooms.map((room) => [room.name, newRoomContext(room, env)]));
  return roomContexts.get(name);
}

let keys: { text: string; keyring?: Keyring } | undefined;

/** `undefined` while the secret is missing or malformed. It is rebuilt when the secret changes. */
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

/** The context for a request to the named room, or a refusal if the Worker cannot serve it. */
export function contextOrRefusal(name: string, incoming: Incoming): RequestContext | Response {
  const { request, env, background } = incoming;
  const roomContext = roomContextOf(name, env);
  if (roomContext === undefined) return unknownRoom();
  const keyring = keyringOf(env);
  if (keyring === undefined) return notConfigured("SURGEGATE_PASS_KEYS");
  return { ...roomContext, request, env, background, keyring };
}

function forcedMode(env: Env): Mode | undefined {
  const forced = env.SURGEGATE_MODE?.trim().toLowerCase();
  return isMode(forced) ? forced : undefined;
}

/** Ignores the rendered mode, which the admitter may have changed since the deploy. */
export function isKnownToBeOff(env: Env, roomContext: RoomContext): boolean {
  return (forcedMode(env) ?? roomContext.client.latest?.mode) === "off";
}

/** The mode in force: `SURGEGATE_MODE`, or else the room's latest, or else the rendered one. */
export function modeOf(env: Env, roomContext?: RoomContext): Mode {
  return forcedMode(env) ?? roomContext?.client.latest?.mode ?? settings.mode;
}
