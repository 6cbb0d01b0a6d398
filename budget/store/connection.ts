import { once } from "node:events";
import { isIP } from "node:net";
import { Redis, type RedisOptions } from "ioredis";
import type { RedisConfig } from "../../contracts/config/stores.ts";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import type { Logger } from "../../service/log.ts";
import type { Secrets } from "../../service/secrets.ts";
import { type StoreTls, storeTls } from "../../service/stores/tls.ts";
import type { RedisLink, ScriptCall, ScriptResult } from "./scripts.ts";
import { catchSocketErrors } from "./socket-errors.ts";

const WAIT_MS = 100;
const RETRY_MS = 100;

// A command is sent once, now, or fails. One that was queued or resent would run after its caller
// had given up, and a WAIT resent on a new connection would not cover the earlier write.
const SEND_ONCE = {
  enableOfflineQueue: false,
  autoResendUnfulfilledCommands: false,
  maxRetriesPerRequest: 0,
  connectTimeout: 1000,
  socketTimeout: 2000,
  disconnectTimeout: 100,
  retryStrategy: () => RETRY_MS,
  maintNotifications: "disabled",
  // Otherwise every connection would need permission for CLIENT SETINFO, or fill the ACL's log.
  disableClientInfo: true,
} satisfies RedisOptions;

export interface Address {
  host: string;
  port: number;
}

function addressOf(text: string): Address {
  const colon = text.lastIndexOf(":");
  return { host: text.slice(0, colon).replace(/[[\]]/g, ""), port: Number(text.slice(colon + 1)) };
}

function tlsTo(host: string, tls: StoreTls): StoreTls & { servername?: string } {
  return isIP(host) ? tls : { ...tls, servername: host };
}

function open(config: RedisConfig, secrets: Secrets, server: Address | undefined): Redis {
  const password = secrets.optional("SURGEGATE_REDIS_PASSWORD");
  const tls = storeTls("REDIS", secrets, config.tls || config.url?.startsWith("rediss:"));
  const options = { ...SEND_ONCE, lazyConnect: true, username: config.username, password, tls };
  if (server !== undefined) {
    return new Redis({ ...options, ...server, tls: tls && tlsTo(server.host, tls) });
  }
  if (config.url !== undefined) {
    // Given the URL itself, ioredis would take a user with no password to mean an empty one.
    const url = new URL(config.url);
    const { host, port } = addressOf(`${url.hostname}:${url.port || 6379}`);
    return new Redis({
      ...options,
      host,
      port,
      db: Number(url.pathname.slice(1)),
      username: decodeURIComponent(url.username) || config.username,
      tls: tls && tlsTo(host, tls),
    });
  }
  return new Redis({
    ...options,
    name: config.name,
    sentinels: config.sentinels?.map(addressOf),
    sentinelPassword: secrets.optional("SURGEGATE_SENTINEL_PASSWORD"),
    sentinelTLS: tls,
    enableTLSForSentinelMode: tls !== undefined,
    sentinelCommandTimeout: 500,
    sentinelRetryStrategy: () => RETRY_MS,
    sentinelReconnectStrategy: () => 1000,
    failoverDetector: true,
  });
}

export interface ConnectionOptions {
  config: RedisConfig | undefined;
  secrets: Secrets;
  log: Logger;
  /** Connects to this server, whichever one the Sentinels name as master. */
  server?: Address;
}

/** A connection to the master, which reconnects by itself. */
export class RedisConnection implements RedisLink {
  /** Why the last attempt to connect failed. */
  failure = "no answer yet";
  readonly #redis: Redis;

  constructor({ config, secrets, log, server }: ConnectionOptions) {
    if (config === undefined) {
      throw new SurgegateError(
        "redis_missing",
        'campaigns need a Redis: add redis: { url: "redis://host:6379" } to the config',
      );
    }
    this.#redis = open(config, secrets, server);
    let isDown = false;
    let sentinelCause = "";
    catchSocketErrors(this.#redis, (error) => {
      sentinelCause = ` (${error.message.trim()})`;
    });
    this.#redis.on("ready", () => {
      if (isDown) log.info("Redis is back");
      isDown = false;
    });
    this.#redis.on("error", (error: unknown) => {
      const message = messageOf(error);
      this.failure = message.startsWith("All sentinels") ? message + sentinelCause : message;
      sentinelCause = "";
      if (!isDown) log.warn({ cause: this.failure }, "Redis is out of reach");
      isDown = true;
    });
    // The listener above hears of a failure, and the client tries again by itself.
    this.#redis.connect().catch(() => {});
  }

  get isReady(): boolean {
    return this.#redis.status === "ready";
  }

  /** The address of the server, while it is connected. */
  get server(): Address | undefined {
    if (!this.isReady) return undefined;
    const { remoteAddress, remotePort: port } = this.#redis.stream;
    // A TLS certificate is issued for the host name, so that is preferred to the IP address.
    const host = (this.#redis.stream as { _host?: string | null })._host ?? remoteAddress;
    return host === undefined || port === undefined ? undefined : { host, port };
  }

  /** Resolves when it is ready, has failed, or has taken too long. */
  async firstAttempt(limitMs = 5000): Promise<void> {
    if (this.isReady) return;
    await once(this.#redis, "ready", { signal: AbortSignal.timeout(limitMs) }).catch(() => {});
  }

  async run(call: ScriptCall): Promise<ScriptResult> {
    try {
      return await this.#send("evalsha", call.script.sha, call);
    } catch (error) {
      const message = messageOf(error);
      if (message.startsWith("NOSCRIPT")) return this.#send("eval", call.script.source, call);
      if (message.includes("READONLY")) this.reconnect();
      throw error;
    }
  }

  async #send(
    command: "eval" | "evalsha",
    script: string,
    call: ScriptCall,
  ): Promise<ScriptResult> {
    const { keys, args, waitFor } = call;
    const running = this.#redis[command](script, keys.length, ...keys, args);
    if (waitFor === 0) return { reply: await running, acknowledged: 0 };
    // WAIT covers only its own connection's writes. Sending both in one tick puts them on one socket.
    const [reply, acknowledged] = await Promise.all([running, this.#redis.wait(waitFor, WAIT_MS)]);
    return { reply, acknowledged };
  }

  info(): Promise<string> {
    return this.#redis.info();
  }

  /** The server's clock. INFO gives it, so that an ACL needs no permission for TIME. */
  async timeMs(): Promise<number> {
    const [, microseconds] =
      /^server_time_usec:(\d+)/m.exec(await this.#redis.info("server")) ?? [];
    if (microseconds === undefined) throw new Error("this Redis does not give its time");
    return Number(microseconds) / 1000;
  }

  /** Drops the socket, and asks the Sentinels again who the master is. */
  reconnect(): void {
    if (this.isReady) this.#redis.disconnect(true);
  }

  /**
   * Subscribes, after which the connection serves nothing else. Messages sent while it is down are lost. A refused
   * subscription is reported, and tried again at the next connection.
   */
  listen(
    channel: string,
    onMessage: (message: string) => void,
    onRefused: (cause: string) => void,
  ): void {
    this.#redis.on("message", (_channel: string, message: string) => onMessage(message));
    this.#redis.on("ready", () => {
      this.#redis.subscribe(channel).catch((error: unknown) => {
        if (this.isReady) onRefused(messageOf(error));
      });
    });
  }

  close(): void {
    this.#redis.disconnect();
  }
}
