import { randomInt } from "node:crypto";
import { createServer } from "node:http";
import { bind } from "../../service/http/listen.ts";

const handedOut = new Set<number>();

/** Checks that a loopback port is free, or finds one that is. */
export async function freePort(wanted?: number): Promise<number> {
  // The range is below the ephemeral ports, so that no outgoing connection takes the port before
  // its program starts, or while it restarts.
  const port = wanted || randomInt(15_000, 32_000);
  if (!wanted && handedOut.has(port)) return freePort();
  handedOut.add(port);

  const server = createServer();
  try {
    await bind(server, { host: "127.0.0.1", port });
  } catch (error) {
    if (wanted) throw error;
    return freePort();
  }
  await server[Symbol.asyncDispose]();
  return port;
}

export function urlOf(port: number | undefined): string {
  return `http://127.0.0.1:${port}`;
}
