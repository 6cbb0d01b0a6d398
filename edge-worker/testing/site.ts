import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { renderWorker } from "../../render/worker.ts";
import { roomControlPath, roomReportSchema } from "../../contracts/messages/room.ts";
import { startEdge } from "../../tools/stack/edge.ts";
import { bind } from "../../service/http/listen.ts";
import { loadedConfig, scratchFolder, secrets } from "../../test/support/fixtures.ts";
import { send } from "../../test/support/http.ts";

/** A server that remembers what reached it. `handlers` answer paths by their last segment. */
export async function startOrigin(handlers = {}) {
  const seen = [];
  const server = createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
    seen.push({ target: request.url, headers: request.headers });
    const handler = handlers[request.url.split("/").at(-1)];
    if (handler) return handler(request, response);
    if (request.url.endsWith("/done")) response.setHeader("Surgegate-End-Pass", "1");
    response.setHeader("content-type", "text/html");
    void text(request).then((body) => response.end(`<h1>The shop</h1>${body}`));
  });
  const url = `http://127.0.0.1:${await bind(server, { host: "127.0.0.1", port: 0 })}`;
  const stop = () => (server.close().closeAllConnections(), once(server, "close"));
  return { url, server, seen, stop };
}

async function withProbe(rendering, probe) {
  const files = await rendering;
  return { ...files, "worker.js": files["worker.js"] + probe };
}

/**
 * The Worker in workerd, before an origin. Unless routes are given, each room gates /NAME/*.
 * A `probe` is code that is added to the bundle, to count or break what cannot be seen from outside.
 */
export async function startSite(
  config,
  { handlers = {}, env = {}, directory = ".", probe = "" } = {},
) {
  const origin = await startOrigin(handlers);
  const folder = scratchFolder();
  const routes = Object.keys(config.rooms).map((room) => ({
    path: `/${room}/*`,
    class: "browse",
    room,
  }));
  const whole = { routes, ...config, edge: { origin: origin.url, ...config.edge } };
  const start = async (moreEnv, port?) =>
    startEdge({
      files: await withProbe(renderWorker(loadedConfig(whole, directory)), probe),
      secrets: { ...secrets, ...env, ...moreEnv },
      dataDir: folder.path,
      port,
    });
  let edge = await start({});
  const { url } = edge;
  const stop = async () => {
    await edge.stop();
    await origin.stop();
    folder.remove();
  };
  return {
    url,
    get urlForProxy() {
      return edge.urlForProxy;
    },
    origin,
    stop,
    [Symbol.asyncDispose]: stop,
    get: (target, headers = {}) => send(url, target, { headers }),
    room: (name) => roomAt(url, name),
    /** As a deploy does, it drops every connection and all that is in memory. */
    async redeploy(moreEnv = {}) {
      await edge.stop();
      edge = await start(moreEnv, Number(new URL(url).port));
    },
  };
}

export const withTicket = (ticket) => (ticket ? { "surgegate-ticket": ticket } : {});
export const withPass = (pass) => ({ "surgegate-pass": pass });

export function roomAt(url, name) {
  const path = (call) => `/.surgegate/rooms/${name}/${call}`;
  const post = (call, headers = {}) => send(url, path(call), { method: "POST", headers });
  const control = async (call, json) => {
    const headers = { authorization: `Bearer ${secrets.SURGEGATE_CONTROL_KEY}` };
    const { body } = await send(url, roomControlPath(name, call), {
      method: "POST",
      headers,
      json,
    });
    return roomReportSchema.parse(body);
  };
  const join = async (ticket?) => (await post("tickets", withTicket(ticket))).body;
  let notice = null;
  return {
    path,
    post,
    join,
    joinMany: (length) => Promise.all(Array.from({ length }, () => join())),
    status: async (ticket) =>
      (await send(url, path("status"), { headers: withTicket(ticket) })).body,
    /** The pass, if the visitor was let in. */
    enter: async (ticket?) =>
      (await send(url, `/${name}/item`, { headers: withTicket(ticket) })).headers["surgegate-pass"],
    command: (action) => control("commands", { action }),
    notice: (text) => control("commands", { action: "notice", text: (notice = text) }),
    report: () => control("commands", { action: "notice", text: notice }),
    /** A rate of 0 holds the line still for as long as a test needs. */
    setRate: (admitPerSecond, more = {}) =>
      control("rate", {
        admitPerSecond,
        validForMs: 1e7,
        fallbackPerSecond: 0,
        mode: "enforce",
        ...more,
      }),
  };
}
