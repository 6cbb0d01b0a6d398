// Calls to the Durable Objects. Each call makes a new stub, because a stub belongs to the request
// that made it and may stay broken after an error.
import { messageOf } from "../../contracts/errors.ts";
import { settings } from "../built-in.ts";
import type { Env } from "../env.ts";
import type { CommandResult, ControlCommand } from "../room/room.ts";
import { assignLiveSettings, type RoomSettings } from "../settings.ts";
import { realClock } from "./clock.ts";
import { RoomClient } from "./room-client.ts";

export function stubOf<Target extends Rpc.DurableObjectBranded | undefined>(
  namespace: DurableObjectNamespace<Target>,
  name: string,
): DurableObjectStub<Target> {
  return namespace.get(namespace.idFromName(name), { locationHint: settings.edge.region });
}

/** Logs a failed call and throws again. The batcher would discard the error. */
export async function logFailure<Result>(callee: string, call: Promise<Result>): Promise<Result> {
  try {
    return await call;
  } catch (error) {
    console.warn(JSON.stringify({ event: "call_failed", callee, error: messageOf(error) }));
    throw error;
  }
}

/** The client keeps the live settings in `room` up to date. */
export function createRoomClient(room: RoomSettings, env: Env): RoomClient {
  return new RoomClient({
    shards: settings.edge.shards,
    clock: realClock,
    random: Math.random,
    onSettings: (live) => assignLiveSettings(room, live),
    callShard(shard, caller, operations) {
      const name = `${room.name}:${shard}`;
      return logFailure(
        name,
        stubOf(env.SHARDS, name).exchange(caller, operations, room.settingsVersion),
      );
    },
  });
}

/** Commands are rare, so they go straight to the room and not through a shard. */
export async function sendCommand(
  { room, client }: { room: RoomSettings; client: RoomClient },
  command: ControlCommand,
  env: Env,
): Promise<CommandResult["report"]> {
  const { name, settingsVersion } = room;
  const method = command.action === "settings" ? "applySettings" : "obey";
  const result = await logFailure(name, stubOf(env.ROOMS, name)[method](command, settingsVersion));
  client.update(result);
  return result.report;
}
