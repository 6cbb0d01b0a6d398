import { DurableObject } from "cloudflare:workers";
import { roomOfObject } from "../built-in.ts";
import type { Env } from "../env.ts";
import type { BatchReply, Exchange, Operation } from "../room/messages.ts";
import { realClock } from "./clock.ts";
import { Shard } from "./shard.ts";
import { logFailure, stubOf } from "./stubs.ts";

export class ShardObject extends DurableObject<Env> {
  readonly #shard: Shard;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    const { name } = roomOfObject(ctx.id);
    const callRoom: Exchange = (caller, operations, heldVersion) =>
      logFailure(name, stubOf(env.ROOMS, name).exchange(caller, operations, heldVersion));
    this.#shard = new Shard(ctx.id.toString(), callRoom, realClock);
  }

  exchange(caller: string, operations: Operation[], heldVersion?: string): Promise<BatchReply> {
    return this.#shard.exchange(caller, operations, heldVersion);
  }
}
