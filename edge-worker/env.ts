import type { BatchReply, Operation } from "./room/messages.ts";
import type { CommandResult, ControlCommand } from "./room/room.ts";

interface ShardCalls extends Rpc.DurableObjectBranded {
  exchange(caller: string, operations: Operation[], heldVersion?: string): BatchReply;
}

interface RoomCalls extends ShardCalls {
  obey(command: ControlCommand, heldVersion?: string): CommandResult;
  applySettings(command: ControlCommand, heldVersion?: string): CommandResult;
}

export interface Env {
  ROOMS: DurableObjectNamespace<RoomCalls>;
  SHARDS: DurableObjectNamespace<ShardCalls>;
  HUBS: DurableObjectNamespace;
  SURGEGATE_PASS_KEYS?: string;
  SURGEGATE_INVITE_KEYS?: string;
  SURGEGATE_CONTROL_KEY?: string;
  SURGEGATE_TOKENS?: string;
  /** Under `surgegate serve edge`, answers with the tokens in force, which may follow a file. */
  TOKENS_FILE?: Fetcher;
  SURGEGATE_TURNSTILE_SECRET?: string;
  /** Replaces Cloudflare's siteverify address. */
  SURGEGATE_TURNSTILE_URL?: string;
  /** `cloudflare` in the rendered wrangler.toml. Elsewhere `request.cf` cannot be believed. */
  SURGEGATE_PLATFORM?: string;
  /** `off`, `shadow` or `enforce`. It overrides the config and the admitter. */
  SURGEGATE_MODE?: string;
  /** The streams and sockets that one self-hosted workerd may hold. */
  SURGEGATE_MAX_CONNECTIONS?: string;
}
