// Envoy in front, with the rendered routes to `surgegate serve edge`.
import { once } from "node:events";
import { afterAll, beforeAll, expect, it } from "vitest";
import { stringify } from "yaml";
import { WebSocket } from "ws";
import { serveEdgeIn } from "../../edge-server/testing/served.ts";
import { roomAt, withTicket } from "../../edge-worker/testing/site.ts";
import { startSite } from "../../envoy-filter/testing/site.ts";
import { parseConfig } from "../../service/config/load.ts";
import { freePort, urlOf } from "../../tools/programs/ports.ts";
import { tokens } from "../support/fixtures.ts";

const [port, edgePort] = [await freePort(), await freePort()];
const config = {
  edge: {
    url: "https://shop.test",
    origin: urlOf(port),
    selfHosted: { url: urlOf(edgePort), trustedProxies: ["127.0.0.1"] },
  },
  routes: [
    { path: "/sale/pay/*", class: "core" },
    { path: "/sale/*", class: "browse", room: "sale" },
  ],
  rooms: { sale: {} },
};
const visitor = {
  host: "shop.test",
  "x-forwarded-for": "203.0.113.7",
  "x-forwarded-proto": "https",
};
let site, edge, room;

beforeAll(async () => {
  const handle = (request, response) => response.end(JSON.stringify(request.headers));
  site = await startSite(config, { port, workers: 1, handle });
  edge = await serveEdgeIn(site.folder, config, { port: edgePort });
  room = roomAt(edge.url, "sale");
});
afterAll(async () => {
  await edge?.stop("SIGKILL");
  await site?.stop();
});

const statusOf = async (path, headers = visitor) => (await site.get(path, headers)).status;

it("admits a visitor through the edge, and the backend sees their host, scheme and address", async () => {
  const { status, headers, body } = await site.get("/sale/item", visitor);
  expect([status, typeof headers["surgegate-pass"]]).toEqual([200, "string"]);
  expect(JSON.parse(body)).toMatchObject(visitor);
  const echo = JSON.parse((await site.get("/.surgegate/echo", visitor)).body);
  expect(echo).toEqual({ host: "shop.test", scheme: "https", address: "203.0.113.7" });
});

it("shows the line to a visitor, lets a monitor by, and refuses one who poses as the edge", async () => {
  await room.command("pause");
  await expect.poll(() => statusOf("/sale/item")).toBe(429);
  expect(await statusOf("/sale/item", { ...visitor, "surgegate-bypass": tokens.bypass })).toBe(200);
  expect(await statusOf("/sale/item", { "x-forwarded-host": "shop.test" })).toBe(403);
});

it("carries a waiter's socket", async () => {
  const headers = { ...visitor, ...withTicket((await room.join()).ticket) };
  const socket = new WebSocket(site.envoy.url + room.path("socket"), { headers });
  const [message] = await once(socket, "message");
  expect(JSON.parse(message).state).toBe("paused");
  socket.terminate();
});

it("answers core and unlisted paths while the edge is frozen, and when it is dead", async () => {
  process.kill(-edge.pid, "SIGSTOP");
  const stuck = statusOf("/sale/item");
  expect([await statusOf("/sale/pay/1"), await statusOf("/about")]).toEqual([200, 200]);
  await edge.stop("SIGKILL");
  expect(await stuck).toBe(503);
  expect([await statusOf("/sale/pay/1"), await statusOf("/about")]).toEqual([200, 200]);

  await site.admin("/runtime_modify?surgegate.enabled=0", "POST");
  await expect.poll(() => statusOf("/sale/item")).toBe(200);
});

it.for([undefined, "http://shop.test"])(
  "refuses the origin %s, which Envoy could not tell apart",
  (origin) => {
    const text = stringify({ ...config, edge: { ...config.edge, origin } });
    expect(() => parseConfig([{ file: "surgegate.yaml", text }])).toThrow("visitors do not use");
  },
);
