// The entry points of `surgegate serve edge`. The public one does what Cloudflare does before the
// Worker runs: it replaces the headers that describe the visitor with values that can be believed.
import type { EdgeStats } from "../../contracts/messages/edge-stats.ts";
import { settings } from "../built-in.ts";
import type { Env } from "../env.ts";
import { describePeer, proxyRanges, visitorBehind } from "./visitor.ts";

interface Handler {
  fetch(request: Request, env: Env, ctx: ExecutionContext): Promise<Response>;
}

const { trustedProxies = [], addressHeader = "X-Forwarded-For" } = settings.edge.selfHosted ?? {};
const proxies = proxyRanges(trustedProxies);

/** Headers that a backend may take as Cloudflare's word. Only a trusted proxy may send them. */
const isCloudflareHeader = (name: string): boolean => name.startsWith("cf-");
/** A proxy that names the visitor in a header of its own passes on whatever else the visitor sent. */
const proxiesSetCloudflareHeaders = isCloudflareHeader(addressHeader.toLowerCase());

const stats: EdgeStats = { responses: {}, untrustedForwards: 0 };

function withCheckedHeaders(request: Request): Request {
  // workerd fills this in from the connection, because its socket takes `cf` from no header.
  const { clientIp } = request.cf as { clientIp: string };
  const peer = describePeer(clientIp, proxies);
  const named = request.headers.get(addressHeader);
  if (named !== null && !peer.isProxy) stats.untrustedForwards++;

  const checked = new Request(request);
  const { headers } = checked;
  if (!peer.isProxy) headers.delete("x-forwarded-proto");
  if (!peer.isProxy || !proxiesSetCloudflareHeaders) {
    for (const name of request.headers.keys()) if (isCloudflareHeader(name)) headers.delete(name);
  }
  headers.set("cf-connecting-ip", visitorBehind(peer, named, proxies));
  return checked;
}

export function selfHostedEntry(worker: Handler): Handler {
  return {
    async fetch(request, env, ctx) {
      let status = 500;
      try {
        const response = await worker.fetch(withCheckedHeaders(request), env, ctx);
        ({ status } = response);
        return response;
      } finally {
        stats.responses[status] = (stats.responses[status] ?? 0) + 1;
      }
    },
  };
}

export const statsEntry = { fetch: (): Response => Response.json(stats) };
