// A stub belongs to the request that made it, and may stay broken after an error: make one a call.
import { messageOf } from "../../contracts/errors.ts";
import { settings } from "../built-in.ts";
import type { Env } from "../env.ts";
import { realClock } from "./clock.ts";
import { RoomLink } from "./room-link.ts";

export function stubOf<Target extends Rpc.DurableObjectBranded | undefined>(
  namespace: DurableObjectNamespace<Target>,
  name: string,
): DurableObjectStub<Target> {
  return namespace.get(namespace.idFromName(name), { locationHint: settings.edge.region });
}

/** Logs a failed call, which the batcher will only count. */
export async function logged<Result>(callee: string, call: Promise<Result>): Promise<Result> {
  try {
    return await call;
  } catch (error) {
    console.warn(JSON.stringify({ event: "call_failed", callee, error: messageOf(error) }));
    throw error;
  }
}

export function linkTo(room: string, env: Env): RoomLink {
  return new RoomLink({
    shards: settings.edge.shards,
    clock: realClock,
    random: Math.random,
    callShard(shard, caller, asks) {
      const name = `${room}:${shard}`;
      return logged(name, stubOf(env.SHARDS, name).exchange(caller, asks));
    },
  });
}
