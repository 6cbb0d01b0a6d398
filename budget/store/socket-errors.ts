// ioredis listens for only the first error of each socket. A TLS socket can report several, as when
// a slow handshake is given up, and the second would end the process. ioredis also discards the
// errors of its connections to the Sentinels, which are what explains a refused certificate. It has
// no option for either, so this file reaches into the client.
import type { Socket } from "node:net";
import type { Redis } from "ioredis";

interface SentinelConnector {
  connectToSentinel?: (...args: unknown[]) => Redis;
}

function listenToEachSocket(client: Redis, onFirstError?: (error: Error) => void): Redis {
  let current: Socket | undefined;
  return Object.defineProperty(client, "stream", {
    get: () => current,
    set(socket: Socket | undefined) {
      current = socket?.on("error", () => {});
      if (onFirstError) socket?.once("error", onFirstError);
    },
  });
}

/** Call it before the client connects. */
export function catchSocketErrors(client: Redis, onSentinelError: (error: Error) => void): void {
  listenToEachSocket(client);
  const { connector } = client as unknown as { connector: SentinelConnector };
  const connectToSentinel = connector.connectToSentinel?.bind(connector);
  if (connectToSentinel === undefined) return;
  connector.connectToSentinel = (...args) =>
    listenToEachSocket(connectToSentinel(...args), onSentinelError);
}
