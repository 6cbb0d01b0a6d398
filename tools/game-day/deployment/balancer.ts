// Stands in for the platform's load balancer, in front of the Envoys and of the sidecars.
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { Agent } from "undici";
import { bind } from "../../../service/http/listen.ts";
import { urlOf } from "../../programs/ports.ts";
import { readUntil } from "../../shared/wait.ts";

const TIMEOUT_MS = 10_000;

interface Member {
  origin: string;
  isDrained: boolean;
  inFlight: number;
}

export interface Balancer extends AsyncDisposable {
  url: string;
  /** Takes a member out, lets its requests finish, does the work, and puts it back. */
  whileDrained(port: number, work: () => Promise<void>): Promise<void>;
}

/** A round-robin balancer. It never retries a request, so that every failure reaches the client. */
export async function startBalancer(ports: number[]): Promise<Balancer> {
  const members = ports.map((port): Member => ({
    origin: urlOf(port),
    isDrained: false,
    inFlight: 0,
  }));
  const agent = new Agent({ headersTimeout: TIMEOUT_MS });
  let turn = 0;

  async function forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const inService = members.filter((it) => !it.isDrained);
    const member = inService[turn++ % inService.length];
    if (member === undefined) return void response.writeHead(503).end();
    member.inFlight += 1;
    try {
      const { url: path = "/", method = "GET" } = request;
      const { connection: _, "transfer-encoding": __, ...headers } = request.headers;
      const body = await buffer(request);
      await agent.stream({ origin: member.origin, path, method, headers, body }, (answer) =>
        response.writeHead(answer.statusCode, answer.headers),
      );
    } catch {
      response.destroy();
    } finally {
      member.inFlight -= 1;
    }
  }

  const server = createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
    void forward(request, response);
  });
  const port = await bind(server, { host: "127.0.0.1", port: 0 });
  return {
    url: urlOf(port),
    async whileDrained(memberPort, work) {
      const member = members[ports.indexOf(memberPort)];
      if (member === undefined) return work();
      member.isDrained = true;
      await readUntil(
        () => Promise.resolve(member.inFlight),
        (count) => count === 0,
      );
      await work();
      member.isDrained = false;
    },
    async [Symbol.asyncDispose]() {
      server.close().closeAllConnections();
      await agent.destroy();
    },
  };
}
