import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { messageOf, SurgegateError } from "../../contracts/errors.ts";
import { readBody, tooLarge } from "./body.ts";

export interface Address {
  host: string;
  /** 0 takes any free port. */
  port: number;
}

export interface Listener {
  url: string;
  /** Stops accepting, and gives requests in flight a few seconds to finish. */
  close(): Promise<void>;
}

const DRAIN_MS = 5000;
// This exceeds the idle timeout of proxies and clients, so they close an idle connection first and
// never send a request on one that we are closing.
const KEEP_ALIVE_MS = 75_000;

export async function bind(server: Server, { host, port }: Address): Promise<number> {
  try {
    await once(server.listen({ port, host, backlog: 4096 }), "listening");
  } catch (cause) {
    const taken = (cause as NodeJS.ErrnoException).code === "EADDRINUSE";
    const why = taken ? "the port is already in use" : messageOf(cause);
    throw new SurgegateError("cannot_listen", `cannot listen on ${host}:${port}: ${why}`, {
      cause,
    });
  }
  return (server.address() as AddressInfo).port;
}

export async function listen(
  handle: Parameters<typeof getRequestListener>[0],
  address: Address,
): Promise<Listener> {
  const answer = getRequestListener(handle);
  const refuse = getRequestListener(tooLarge);
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    readBody(
      request,
      () => void answer(request, response),
      () => void refuse(request, response),
    );
  });
  const port = await bind(server, address);
  const host = address.host.includes(":") ? `[${address.host}]` : address.host;
  return {
    url: `http://${host}:${port}`,
    close: async () => {
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      const cutOff = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await once(server.close(), "close");
      clearInterval(sweep);
      clearTimeout(cutOff);
    },
  };
}
