import { DurableObject } from "cloudflare:workers";
import { roomOfObject } from "../built-in.ts";
import type { Env } from "../env.ts";
import type { Ask, Exchange, Reply } from "../room/messages.ts";
import { realClock } from "./clock.ts";
import { Shard } from "./shard.ts";
import { logged, stubOf } from "./stubs.ts";

export class ShardObject extends DurableObject<Env> {
  readonly #shard: Shard;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    const { name } = roomOfObject(ctx.id);
    const callRoom: Exchange = (caller, asks) =>
      logged(name, stubOf(env.ROOMS, name).exchange(caller, asks));
    this.#shard = new Shard(ctx.id.toString(), callRoom, realClock);
  }

  exchange(caller: string, asks: Ask[]): Promise<Reply> {
    return this.#shard.exchange(caller, asks);
  }
}
