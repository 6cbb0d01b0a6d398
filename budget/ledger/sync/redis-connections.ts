import { type Address, RedisConnection, type RedisLink, WAKE_CHANNEL } from "../../store/index.ts";
import type { ServiceContext } from "../../../service/service.ts";
import type { SyncPorts } from "./outbox-consumer.ts";

/**
 * The time allowed to reach a former master. It is short, because grants wait and it is usually
 * dead.
 */
const FORMER_MASTER_TIMEOUT_MS = 500;

export interface RedisConnections extends Pick<SyncPorts, "redis" | "withFormerMaster"> {
  isReady(): boolean;
  firstAttempt(): Promise<void>;
  timeMs(): Promise<number>;
  close(): void;
}

/** Opens one connection to the master, and one that listens for the scripts' wake-up messages. */
export function connectRedis(
  context: ServiceContext,
  wake: (campaign: string) => void,
): RedisConnections {
  const { secrets, log } = context;
  const config = context.loaded().config.redis;
  const quiet = log.child({}, { level: "silent" });
  const master = new RedisConnection({ config, secrets, log });
  const listener = new RedisConnection({ config, secrets, log: quiet });
  listener.listen(WAKE_CHANNEL, wake, (cause) => {
    const effect = "refunds, pauses and large rewards take up to 100 ms longer";
    log.warn({ channel: WAKE_CHANNEL, cause }, `Redis refused the subscription, so ${effect}`);
  });

  let current: Address | undefined;
  let former: Address | undefined;
  const run: RedisLink["run"] = (call) => {
    const { server } = master;
    if (server && (server.host !== current?.host || server.port !== current.port)) {
      [former, current] = [current, server];
    }
    return master.run(call);
  };

  return {
    redis: { run, reconnect: () => master.reconnect() },
    async withFormerMaster(work) {
      if (former === undefined || config?.sentinels === undefined) return;
      const connection = new RedisConnection({ config, secrets, log: quiet, server: former });
      try {
        await connection.firstAttempt(FORMER_MASTER_TIMEOUT_MS);
        await work(connection);
      } finally {
        connection.close();
      }
    },
    isReady: () => master.isReady,
    firstAttempt: () => master.firstAttempt(),
    timeMs: () => master.timeMs(),
    close: () => {
      master.close();
      listener.close();
    },
  };
}
