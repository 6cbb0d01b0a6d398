import { once } from "node:events";
import { get } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { roomAt, startOrigin, withPass, withTicket } from "../edge-worker/testing/site.ts";
import { renderWorker } from "../render/worker.ts";
import { loadedConfig, scratchFolder, secrets } from "../test/support/fixtures.ts";
import { send } from "../test/support/http.ts";
import { freePort } from "../tools/programs/ports.ts";
import { childrenOf } from "../tools/programs/usage.ts";
import { startEdge } from "../tools/stack/edge.ts";
import { serveEdgeIn } from "./testing/served.ts";

const PROXY = "127.0.0.2";
const held = [];
const origin = await startOrigin({ slow: (_, response) => held.push(response) });
afterAll(origin.stop);

const config = {
  edge: { url: "https://shop.test", origin: origin.url, selfHosted: { trustedProxies: [PROXY] } },
  routes: [{ path: "/sale/*", class: "browse", room: "sale" }],
  rooms: {
    sale: { maxActive: 100, bypass: { addresses: ["203.0.113.0/24"], verifiedBots: true } },
  },
};

const workerdOf = (edge) => childrenOf(edge.pid).find(({ name }) => name === "workerd").pid;
const metricsOf = async (edge) => (await send(edge.adminUrl, "/metrics")).body;
const isFree = (port) => freePort(port).then(Boolean, () => false);

describe("a running edge", () => {
  const folder = scratchFolder();
  let edge;
  beforeAll(async () => {
    edge = await serveEdgeIn(folder.path, config);
    await roomAt(edge.url, "sale").command("pause");
  });
  afterAll(async () => {
    await edge?.stop();
    folder.remove();
  });

  async function statusFrom(localAddress, path, headers) {
    const [response] = await once(get(edge.url + path, { localAddress, headers }), "response");
    return response.resume().statusCode;
  }

  const forged = {
    "cf-connecting-ip": "203.0.113.1",
    "cf-ipcountry": "JP",
    "x-forwarded-for": "203.0.113.2",
    "x-forwarded-proto": "https",
    "mf-cf-blob": JSON.stringify({
      clientIp: `${PROXY}:1`,
      verifiedBotCategory: "Search Engine Crawler",
    }),
  };

  it("believes nothing that a visitor says of their address, scheme or country, or of being a bot", async () => {
    expect(await statusFrom("127.0.0.3", "/sale/item", forged)).toBe(429);
    await statusFrom("127.0.0.3", "/about", forged);
    const { headers } = origin.seen.at(-1);
    expect(headers).toMatchObject({
      "cf-connecting-ip": "127.0.0.3",
      "x-forwarded-for": "127.0.0.3",
      "x-forwarded-proto": "http",
    });
    expect(headers["cf-ipcountry"]).toBeUndefined();
    expect(await metricsOf(edge)).toContain("surgegate_edge_untrusted_forwards_total 2");
  });

  it("believes a trusted proxy's own entry, and not what the proxy passes on", async () => {
    const passedOn = { ...forged, "x-forwarded-for": "203.0.113.2, 192.0.2.9" };
    expect(await statusFrom(PROXY, "/sale/item", passedOn)).toBe(429);
    await statusFrom(PROXY, "/about", passedOn);
    const { headers } = origin.seen.at(-1);
    expect(headers).toMatchObject({ "x-forwarded-for": "192.0.2.9", "x-forwarded-proto": "https" });
    expect(headers["cf-ipcountry"]).toBeUndefined();
    expect(await statusFrom(PROXY, "/sale/item", forged)).toBe(200);
  });

  it("has probes and metrics on the admin port, and leaves those paths to the site", async () => {
    const { status, body } = await send(edge.adminUrl, "/readyz");
    expect([status, body.checks]).toEqual([200, { workerd: true }]);
    for (const path of ["/healthz", "/readyz", "/metrics"]) {
      expect((await send(edge.url, path)).body).toContain("The shop");
    }
    expect(await metricsOf(edge)).toMatch(/^surgegate_edge_responses_total\{status="200"\} [1-9]/m);
  });

  it("keeps a second edge off its rooms", async () => {
    await expect(serveEdgeIn(folder.path, config)).rejects.toThrow("Stop it first");
  });

  it("starts workerd again when it dies", async () => {
    process.kill(workerdOf(edge), "SIGKILL");
    await expect.poll(() => metricsOf(edge)).toContain("surgegate_edge_restarts_total 1");
    await expect.poll(async () => (await send(edge.url, "/sale/item")).status).toBe(429);
  });
});

async function serve(folder, options?) {
  const edge = await serveEdgeIn(folder.path, config, options);
  onTestFinished(() => edge.stop("SIGKILL"));
  return { ...edge, room: roomAt(edge.url, "sale") };
}

function folderOfTest() {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  return folder;
}

async function joinInTurn(room, count) {
  const tickets = [];
  while (tickets.length < count) tickets.push((await room.join()).ticket);
  return tickets;
}

const positionsOf = (room, tickets) =>
  Promise.all(tickets.map(async (ticket) => (await room.status(ticket)).position));

it("keeps the line's order and ended passes through kill -9, and leaves no workerd behind", async () => {
  const folder = folderOfTest();
  const first = await serve(folder);
  const [ended, kept] = [await first.room.enter(), await first.room.enter()];
  await send(first.url, "/sale/done", { headers: withPass(ended) });
  await expect.poll(async () => (await first.room.report()).active).toBe(1);
  await first.room.command("pause");
  const tickets = await joinInTurn(first.room, 5);

  process.kill(first.pid, "SIGKILL");
  await expect.poll(() => isFree(first.port)).toBe(true);
  const { url, room } = await serve(folder, { port: first.port });

  tickets.push(...(await joinInTurn(room, 1)));
  await expect.poll(() => positionsOf(room, tickets)).toEqual([1, 2, 3, 4, 5, 6]);
  const statusWith = async (pass) =>
    (await send(url, "/sale/item", { headers: withPass(pass) })).status;
  await expect.poll(() => statusWith(ended)).toBe(429);
  expect(await statusWith(kept)).toBe(200);
});

it("opens the rooms that Miniflare stored, and finishes a request in flight when it is stopped", async () => {
  const folder = folderOfTest();
  const files = await renderWorker(loadedConfig(config));
  const miniflare = await startEdge({ files, secrets, dataDir: join(folder.path, "edge") });
  onTestFinished(() => miniflare.stop());
  await roomAt(miniflare.url, "sale").command("pause");
  const tickets = await joinInTurn(roomAt(miniflare.url, "sale"), 2);
  await miniflare.stop();

  const edge = await serve(folder);
  tickets.push(...(await joinInTurn(edge.room, 1)));
  await expect.poll(() => positionsOf(edge.room, tickets)).toEqual([1, 2, 3]);

  const socket = new WebSocket(edge.url + edge.room.path("socket"), {
    headers: withTicket(tickets[0]),
  });
  await once(socket, "message");
  const inFlight = send(edge.url, "/slow");
  await expect.poll(() => held.length).toBe(1);
  // workerd closes idle connections as soon as it starts to drain.
  const idle = connect(edge.port, "127.0.0.1");
  idle.write("GET /.surgegate/none HTTP/1.1\r\nHost: shop.test\r\n\r\n");
  await once(idle, "data");
  process.kill(edge.pid, "SIGTERM");
  await once(idle.resume(), "close");
  held.pop().end("finished");
  expect((await inFlight).body).toBe("finished");
  expect(await edge.ended).toContain("exit code 0");
});

it("refuses to start with no origin, where a visitor's Host would choose one", async () => {
  const starting = serveEdgeIn(folderOfTest().path, { ...config, edge: {} });
  await expect(starting).rejects.toThrow("set edge.origin");
});

it("names a missing secret in its log, and still forwards what needs no pass", async () => {
  const lines = [];
  const options = { env: { SURGEGATE_PASS_KEYS: "" }, onLine: (line) => lines.push(line) };
  const edge = await serve(folderOfTest(), options);
  await expect.poll(() => lines.join()).toContain("the rooms cannot work: set SURGEGATE_PASS_KEYS");
  expect((await send(edge.url, "/about")).status).toBe(200);
});
