import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:http";
import { bind } from "../../service/http/listen.ts";

const HOST = "127.0.0.1";

/**
 * A port looks free until its program has started, and again while the program restarts. So whoever
 * chooses a port holds the UDP port of that number for the life of their process, which keeps every
 * other caller on this machine from choosing it. Returns false if it cannot be held.
 */
async function reserve(port: number): Promise<boolean> {
  const socket = createSocket("udp4").unref();
  try {
    await once(socket.bind(port, HOST), "listening");
    return true;
  } catch {
    socket.close();
    return false;
  }
}

async function checkFree(port: number): Promise<number> {
  const server = createServer();
  await bind(server, { host: HOST, port });
  await server[Symbol.asyncDispose]();
  return port;
}

/** Checks that a loopback port is free, or finds one that is. */
export async function freePort(wanted?: number): Promise<number> {
  // The range is below the ephemeral ports, so that no outgoing connection takes the port before
  // its program starts, or while it restarts.
  const port = wanted || randomInt(15_000, 32_000);
  const isReserved = await reserve(port);
  if (wanted) return checkFree(port);
  return isReserved ? checkFree(port).catch(() => freePort()) : freePort();
}

export function urlOf(port: number | undefined): string {
  return `http://${HOST}:${port}`;
}
